package command

import (
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/spf13/cobra"
)

const starterFile = `# "toolrun types" lists the types of tool, and "toolrun types TYPE" describes the config of one.
tools:
  - type: calculator
  - type: current_time
  - type: read_file
    config: {root_dir: .}

# Only "toolrun chat" needs a model. Its key is taken from OPENAI_API_KEY.
model: {provider: openai, name: "${MODEL:-gpt-6.2-sol}"}

agents:
  - name: assistant
    instructions: Be brief.
    tools: ["*"]
`

func (p *program) initCommand() *cobra.Command {
	return &cobra.Command{
		Use:               "init",
		Short:             "Write a file to start from",
		Long:              "Write a tools.yaml with a few tools and an agent. An existing file is never replaced.",
		Args:              cobra.NoArgs,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if err := writeNew(p.path, starterFile); err != nil {
				return err
			}
			program := cmd.Root().Name()
			if cmd.Flag("file").Changed {
				program += fmt.Sprintf(" -f %q", p.path)
			}
			cmd.PrintErrf("Wrote %s. Try:\n  %s list\n  %[2]s call calculator 'expression=6 * 7'\n  %[2]s chat\n", p.path, program)
			return nil
		},
	}
}

func writeNew(path, text string) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
	if errors.Is(err, fs.ErrExist) {
		return fmt.Errorf("%s exists, and was left as it is; name another file with -f", path)
	}
	if err != nil {
		return err
	}
	_, err = file.WriteString(text)
	return errors.Join(err, file.Close())
}

const checkHelp = `Report all of the file's mistakes, each with its line and column.

The exit code is 2 if there are any. No server is started, no model is called
and no store is opened. So the names and arguments of an MCP server's tools are
not checked.`

func (p *program) checkCommand() *cobra.Command {
	return &cobra.Command{
		Use:               "check",
		Short:             "Report the file's mistakes",
		Long:              checkHelp,
		Args:              cobra.NoArgs,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, _ []string) error {
			f, err := p.file()
			if err != nil {
				return err
			}
			for _, group := range f.Servers() {
				cmd.PrintErrf("The server %s was not started, so the names and arguments of its tools were not checked.\n", group.ID)
			}
			_, err = fmt.Fprintf(cmd.OutOrStdout(), "%s has no mistakes. %s\n", p.path, f.Summary())
			return err
		},
	}
}
