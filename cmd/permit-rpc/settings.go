package main

import (
	"github.com/spf13/cobra"

	"permit-rpc/decide/dialog/settings"
)

// showSettings opens the settings screen for a person, and gives a script the help.
func (a *app) showSettings(command *cobra.Command, _ []string) error {
	if !isTerminal(a.stdin) || !isTerminal(a.stdout) || !settings.Available(a.getenv) {
		return command.Help()
	}
	return settings.Run(command.Context(), a.openStore(), a.getenv)
}
