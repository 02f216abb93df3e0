package main

import (
	"fmt"
	"os"

	"github.com/mattn/go-isatty"
	"github.com/spf13/cobra"

	"permit-rpc/decide/printable"
	"permit-rpc/schema"
)

// addJSONFlag gives a subcommand --json, which sets a.json.
func (a *app) addJSONFlag(command *cobra.Command) {
	command.Flags().BoolVar(&a.json, "json", false, "print JSON")
}

// print writes a result: as JSON if --json was given, and otherwise by calling asText.
func (a *app) print(result any, asText func()) error {
	if a.json {
		return a.printJSON(result)
	}
	asText()
	return nil
}

// printJSON writes one value: indented for a person, and on one line for a program.
func (a *app) printJSON(value any) error {
	encoder := schema.NewEncoder(a.stdout)
	if isTerminal(a.stdout) {
		encoder.SetIndent("", "  ")
	}
	return encoder.Encode(value)
}

// printf writes to stdout. Pass text from an agent or a file through printable.Text first.
func (a *app) printf(format string, args ...any) { fmt.Fprintf(a.stdout, format, args...) }

// warn writes each warning that is not empty to stderr.
func (a *app) warn(warnings ...string) {
	for _, warning := range warnings {
		if warning != "" {
			fmt.Fprintln(a.stderr, "permit-rpc: warning:", printable.Text(warning))
		}
	}
}

// style is the parameter of an ANSI colour sequence.
type style string

const (
	bold   style = "1"
	faint  style = "2"
	red    style = "31"
	green  style = "32"
	yellow style = "33"
)

// paint colours text if stdout is a terminal that wants colour.
func (a *app) paint(s style, text string) string {
	if !isTerminal(a.stdout) || a.getenv("NO_COLOR") != "" || a.getenv("TERM") == "dumb" {
		return text
	}
	return "\x1b[" + string(s) + "m" + text + "\x1b[m"
}

func isTerminal(file *os.File) bool {
	return isatty.IsTerminal(file.Fd()) || isatty.IsCygwinTerminal(file.Fd())
}

func (a *app) heading(title string) { a.printf("\n%s\n", a.paint(bold, title)) }

func counted(count int, noun string) string {
	if count != 1 {
		noun += "s"
	}
	return fmt.Sprint(count, " ", noun)
}

var decisionStyles = map[schema.Decision]style{schema.Allow: green, schema.Ask: yellow, schema.Deny: red}
