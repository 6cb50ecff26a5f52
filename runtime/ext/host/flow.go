package host

import (
	"encoding/json"

	"github.com/spf13/cobra"

	"github.com/toolgen-dev/toolgen/runtime/ext/host/internal/yamldoc"
)

// loadFlows reads the list under flows, which may be nil. The file's tools and agents have been loaded.
//
// Decode a node with [yamldoc.Decode], and record mistakes with f.doc.Errorf or f.doc.Report. Check a tool's name with
// f.requireTool; find the tool with f.around(name) and Lookup, which starts its server if it has one. f.Agent finds an
// agent, f.addTool adds a flow as a tool, f.env.State names a folder for runs, and f.closers are closed with the file.
func (f *File) loadFlows(flows *yamldoc.Node) {
	if len(flows.List()) > 0 {
		f.doc.Errorf(flows, "flows are not supported yet")
	}
}

// flowSchema returns the JSON Schema of one entry under flows, for editors.
func flowSchema() json.RawMessage { return json.RawMessage(`{"type":"object"}`) }

// flowCommands returns the commands that run flows. They get the file from p.file.
func (p *program) flowCommands() []*cobra.Command { return nil }
