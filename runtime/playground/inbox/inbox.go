// Package inbox holds the scripts and styles of the inbox, which package approvalhttp and "toolrun dev" both serve.
package inbox

import "embed"

// Files are to be served at "inbox/", beside the playground's "ui/".
//
//go:embed *.html *.css *.js
var Files embed.FS
