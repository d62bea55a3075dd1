package cli

import (
	"io"
	"net/http"
	"net/url"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/spf13/cobra"

	"github.com/facteur-mail/facteur/internal/transport/mcp"
)

// MCPCommand returns `facteur mcp`, for a root that Run executes.
func MCPCommand() *cobra.Command {
	var baseURL string
	var toolsets []string
	cmd := &cobra.Command{
		Use:   "mcp",
		Short: "Connect an MCP client that speaks stdio to a server",
		Long: "Pass MCP between standard input and output and a running server, for a client that starts its servers as programs.\n\n" +
			"The key comes from FACTEUR_KEY, in the environment or in ./.env. Without one, the only tool is sign_up.",
		Example:           "  claude mcp add facteur --env FACTEUR_KEY=\"$FACTEUR_KEY\" -- facteur mcp --toolsets core",
		Args:              noArguments,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE:              func(cmd *cobra.Command, _ []string) error { return runBridge(cmd, baseURL, toolsets) },
	}
	cmd.Flags().StringSliceVar(&toolsets, "toolsets", nil, "Offer only this `list` of toolsets. Values: "+strings.Join(mcp.Toolsets(), ", ")+".")
	complete(cmd, "toolsets", mcp.Toolsets(), true)
	addBaseURL(cmd, &baseURL)
	return cmd
}

func runBridge(cmd *cobra.Command, baseURL string, toolsets []string) error {
	base, key, err := server(baseURL)
	if err != nil {
		return failureError{exitUsage, err}
	}
	endpoint := base.JoinPath("mcp")
	endpoint.RawQuery = url.Values{"toolsets": {strings.Join(toolsets, ",")}}.Encode()
	client, err := (&sdk.IOTransport{Reader: io.NopCloser(cmd.InOrStdin()), Writer: unclosed{cmd.OutOrStdout()}}).Connect(cmd.Context())
	if err != nil {
		return err
	}
	network := http.DefaultTransport.(*http.Transport).Clone()
	network.ResponseHeaderTimeout = callTimeout
	b := &bridge{client: client, log: cmd.ErrOrStderr(), endpoint: endpoint.String(), headers: identity(key), network: network}
	if key == "" { // a key brings its space's language
		b.headers["Accept-Language"] = AcceptLanguage()
	}
	return b.run(cmd.Context())
}

type unclosed struct{ io.Writer }

func (unclosed) Close() error { return nil }
