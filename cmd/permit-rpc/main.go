// Permit-rpc decides whether an AI agent's tool call may run, and asks the person only when it has to.
package main

import (
	"os"

	"github.com/spf13/cobra"
)

// version is set by the Makefile.
var version = "0.1.0-dev"

func main() {
	a := &app{stdin: os.Stdin, stdout: os.Stdout, stderr: os.Stderr, getenv: os.Getenv}
	command, err := a.execute(os.Args[1:])
	os.Exit(a.report(command, err))
}

func (a *app) rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "permit-rpc",
		Short: "Decide whether an agent's tool call may run",
		Long: `permit-rpc decides whether an AI agent's tool call may run, and asks you only when it has to.
With no subcommand it serves JSON-RPC 2.0 on stdin and stdout.`,
		Version:           version,
		SilenceErrors:     true,
		SilenceUsage:      true,
		PersistentPreRunE: a.readFlags,
		RunE:              a.serve,
	}
	root.SetVersionTemplate("permit-rpc {{.Version}}\n")
	a.addGlobalFlags(root)
	root.AddCommand(
		a.checkCommand(),
		a.explainCommand(),
		a.initCommand(),
		a.statusCommand(),
		a.configCommand(),
		a.trustCommand(),
		a.grantsCommand(),
		a.auditCommand(),
		a.importCommand(),
		a.hookCommand(),
		a.judgeCommand(),
		a.replayCommand(),
		a.schemaCommand(),
		a.versionCommand(),
	)
	return root
}
