package toolcli

import (
	"cmp"
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"strings"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/spf13/cobra"

	"github.com/toolgen-dev/toolgen/runtime/mcptool"
)

// httpFlags are the flags of serve that concern HTTP.
type httpFlags struct {
	address, tokenFile     string
	authenticatedElsewhere bool
	issuer                 mcptool.IssuerConfig
	rateLimit              uint
	certFile, certKeyFile  string
	quiet                  bool
}

var onlyForHTTP = []string{"token-file", "authenticated-elsewhere", "issuer", "audience", "permissions-claim", "rate-limit", "tls-cert", "tls-key", "quiet"}

func (f *httpFlags) addTo(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&f.address, "http", "", "serve HTTP at this `address`, such as :8080")
	flags.StringVar(&f.tokenFile, "token-file", "", "a `file` of bearer tokens, one on each line")
	flags.BoolVar(&f.authenticatedElsewhere, "authenticated-elsewhere", false, "let in any caller, because a gateway checks them")
	flags.StringVar(&f.issuer.URL, "issuer", "", "the `URL` of the OAuth issuer")
	flags.StringVar(&f.issuer.Audience, "audience", "", "this server's public `URL`, which tokens must name")
	flags.StringVar(&f.issuer.PermissionsClaim, "permissions-claim", "scope", "the `claim` that lists permissions")
	flags.UintVar(&f.rateLimit, "rate-limit", 0, "the `number` of requests a minute for each caller, or 0\nfor no limit (default 600 with --issuer, or else 0)")
	flags.StringVar(&f.certFile, "tls-cert", "", "serve HTTPS with the certificate chain in this PEM `file`")
	flags.StringVar(&f.certKeyFile, "tls-key", "", "the PEM `file` with the certificate's private key")
	flags.BoolVar(&f.quiet, "quiet", false, "do not log each call over HTTP")
	cmd.MarkFlagsRequiredTogether("issuer", "audience")
	cmd.MarkFlagsRequiredTogether("tls-cert", "tls-key")
}

// refuseWithoutHTTP keeps a server that was meant to check its callers from serving stdio, where it does not.
func refuseWithoutHTTP(cmd *cobra.Command) error {
	for _, name := range onlyForHTTP {
		if flag := cmd.Flag(name); flag.Value.String() != flag.DefValue {
			return fmt.Errorf("--%s is for --http", name)
		}
	}
	return nil
}

func (f *httpFlags) transport(cmd *cobra.Command, logger *slog.Logger) (run func(*mcp.Server) error, closeTransport func(), err error) {
	config, err := f.config(cmd, logger)
	if err != nil {
		return nil, nil, err
	}
	listener, err := listen(f.address, config.Verify != nil || config.Issuer != nil || f.authenticatedElsewhere)
	if err != nil {
		return nil, nil, err
	}
	return func(server *mcp.Server) error {
		scheme := "http"
		if config.TLS != nil {
			scheme = "https"
		}
		if !f.quiet {
			server.AddReceivingMiddleware(mcptool.LogCalls(logger))
		}
		cmd.PrintErrf("Serving MCP at %s://%s/mcp\n", scheme, listener.Addr())
		return mcptool.Serve(cmd.Context(), server, listener, config)
	}, func() { listener.Close() }, nil
}

// config goes by which flags were given, as an empty value is more likely a variable that was not set than a wish for no protection.
func (f *httpFlags) config(cmd *cobra.Command, logger *slog.Logger) (config mcptool.HTTPConfig, err error) {
	given := cmd.Flags().Changed
	config.AuthenticatedElsewhere = f.authenticatedElsewhere
	tokens, err := readSecrets(f.tokenFile, tokenVariable)
	if err != nil {
		return config, err
	}
	if tokens != nil {
		config.Verify = mcptool.Tokens(tokens...)
	}
	if given("rate-limit") {
		config.RateLimit = cmp.Or(int(min(f.rateLimit, 1<<30)), -1)
	}
	if f.issuer.Logger = logger; given("issuer") {
		if config.Issuer, err = mcptool.NewIssuer(f.issuer); err != nil {
			return config, err
		}
	} else if given("permissions-claim") {
		return config, errors.New("--permissions-claim is for --issuer")
	}
	if given("tls-cert") {
		config.TLS, err = f.tlsConfig(logger)
	}
	return config, err
}

// tlsConfig reads the files again each minute, so that a renewed certificate needs no restart.
func (f *httpFlags) tlsConfig(logger *slog.Logger) (*tls.Config, error) {
	first, err := tls.LoadX509KeyPair(f.certFile, f.certKeyFile)
	if err != nil {
		return nil, fmt.Errorf("--tls-cert and --tls-key: %w", err)
	}
	var mu sync.Mutex
	current, read := &first, time.Now()
	return &tls.Config{MinVersion: tls.VersionTLS12, GetCertificate: func(*tls.ClientHelloInfo) (*tls.Certificate, error) {
		mu.Lock()
		defer mu.Unlock()
		if time.Since(read) > time.Minute {
			read = time.Now()
			if renewed, err := tls.LoadX509KeyPair(f.certFile, f.certKeyFile); err == nil {
				current = &renewed
			} else {
				logger.Warn("the certificate cannot be read again, so the last one stays", "error", err)
			}
		}
		return current, nil
	}}, nil
}

func listen(address string, authenticated bool) (net.Listener, error) {
	if !strings.Contains(address, ":") {
		address = ":" + address
	}
	addr, err := net.ResolveTCPAddr("tcp", address)
	if err != nil || address == ":" {
		return nil, fmt.Errorf("--http takes an address such as :8080 or localhost:8080: %w", cmp.Or(err, errors.New("it is empty")))
	}
	if addr.IP == nil {
		addr.IP = net.IPv4(127, 0, 0, 1)
	}
	if !addr.IP.IsLoopback() && !authenticated {
		return nil, fmt.Errorf("other machines can reach %s, so callers must have a bearer token; pass --issuer or --token-file, set %s, "+
			"or pass --authenticated-elsewhere if a gateway checks them", address, tokenVariable)
	}
	return net.ListenTCP("tcp", addr)
}
