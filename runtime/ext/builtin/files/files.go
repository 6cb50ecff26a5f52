// Package files has the tools read_file, write_file, edit_file, list_dir and glob.
//
// A symbolic link is followed only if it is relative and stays under root_dir; listings show links and do not enter
// them. Hard links and mounts under the root are ordinary files. Nothing is written to a path in protect.
//
// Private files are not read, written or listed, at any depth or through any link. This holds for csv_query, read_pdf,
// pdf, image, rag_ingest and git too. Private are:
//
//   - The host's own: the tools.yaml in use and any other file of that name, state_dir and any .toolrun, the stores and
//     caches that are configured elsewhere, and what serve is given as --token-file, --key-file and --claims.
//   - All in .git, .ssh, .gnupg, .aws, .azure, .kube, .secrets, .password-store, .config/gcloud and .config/gh.
//   - Settings with passwords: .env, .env.*, .env-*, .env_*, *.env, env.txt, .envrc, .dev.vars,
//     .netrc, _netrc, .npmrc, .pypirc, .pgpass, .my.cnf, .s3cfg,
//     .boto, .htpasswd, .git-credentials, .docker/config.json, kubeconfig, *.tfstate, *.tfvars and .*_history.
//   - Tokens: *.token, .vault-token, client_secret*.json, service-account*.json, *accessKeys.csv, *_credentials.csv and rootkey.csv.
//   - A file named credential, secret, password, token, access_token or api_key, or their plural, with no ending or one of
//     .txt, .csv, .json, .toml, .yaml, .yml, .ini, .cfg, .conf, .properties, .xml, .pickle and .pkl.
//   - Keys: id_rsa*, id_dsa*, id_ecdsa*, id_ed25519*, *.pem, *.key, *.p12, *.pfx, *.jks, *.keystore, *.ppk and *.kdbx.
//   - The files named by AWS_SHARED_CREDENTIALS_FILE, AWS_WEB_IDENTITY_TOKEN_FILE, GOOGLE_APPLICATION_CREDENTIALS,
//     KUBECONFIG, NETRC and PGPASSFILE.
//
// So is a copy such as tools.yaml.bak, "tools - Copy.yaml" or .tools.yaml.swp,
// but not a name that ends in .example, .sample, .template, .dist or .pub.
// allow_files opens a file or folder to one tool. The host's own files and a .git can then be read, but never written.
//
// A write goes to a temporary file that then takes the old one's place, so a crash leaves the old content or the new,
// and perhaps a .toolgen-*.tmp beside it that can be deleted. The permissions are kept; the owner and other hard links
// are not.
//
// Text is UTF-8, Windows-1252, or UTF-16 with a byte-order mark. read_file shows every line end as LF. edit_file matches
// any, keeps the file's own line ends and encoding, and refuses a character that the encoding lacks. write_file writes
// UTF-8. edit_file takes files of up to 16 MiB.
//
// The first character that is not ASCII decides between UTF-8 and Windows-1252. In UTF-8, a stray byte after it is an error
// that names the line. Windows-1252 is a guess: a model is told so in a note, and a flow's read_file or csv_query node
// fails rather than pass on such text, unless it has windows_1252: true.
//
// For a model, read_file returns at most 50,000 bytes a call and cuts a line that is longer, and list_dir and glob return
// at most 1,000 paths. A flow gets the file's text with its own line ends, up to 16 MiB, and up to 100,000 paths. Past
// that, or if a folder cannot be read, its node fails.
package files

import (
	"github.com/toolgen-dev/toolgen/runtime/ext/builtin/internal/rootdir"
)

//go:generate toolgen

// Config configures the file tools.
type Config struct {
	// The folder that every path stays under, symbolic links included. By default that of tools.yaml, or in Go the
	// working directory.
	RootDir string `json:"root_dir,omitempty"`
	// Private files or folders, such as .env, that the tool may reach all the same. They are named from root_dir.
	AllowFiles []string `json:"allow_files,omitempty"`
	// Files and folders that can be read but not written. They are resolved as root_dir is, not from it.
	Protect []string `json:"protect,omitempty"`
}

// A Files has the file tools of one root folder.
type Files struct {
	dir *rootdir.Dir
}

// New returns the file tools.
func New(config Config) (*Files, error) {
	dir, err := rootdir.New(config.RootDir, config.AllowFiles...)
	if err != nil {
		return nil, err
	}
	if err := dir.Protect(config.Protect...); err != nil {
		return nil, err
	}
	return &Files{dir}, nil
}
