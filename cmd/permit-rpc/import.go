package main

import (
	"cmp"
	"slices"

	"github.com/spf13/cobra"

	"permit-rpc/decide"
	"permit-rpc/decide/printable"
	"permit-rpc/schema"
	"permit-rpc/store"
	"permit-rpc/store/importer"
)

// imported is what import did, or would do.
type imported struct {
	Format string `json:"format"`
	DryRun bool   `json:"dryRun"`
	store.Added
	Grants   []schema.Grant  `json:"grants"`
	Notes    []importer.Note `json:"notes"`
	Warnings []string        `json:"warnings"`
}

func (a *app) importCommand() *cobra.Command {
	var dryRun bool
	var scope string
	command := &cobra.Command{
		Use:   "import FILE",
		Short: "Bring in another tool's rules, settings or grants",
		Long: `Bring in the permissions of Claude Code's settings.json, pi-ask-permission's settings or grants,
agent-permit's rules, or ZCode's policy. FILE is left as it is, and so is all that you have set here.
What cannot be carried over exactly is listed.`,
		Example: "  permit-rpc import --dry-run .claude/settings.json",
		Args:    cobra.ExactArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			if err := oneOf("--scope", scope, "project", "global"); err != nil {
				return err
			}
			result, err := a.importFile(args[0], schema.Scope(scope), dryRun)
			if err != nil {
				return err
			}
			return a.print(result, func() { a.printImported(result) })
		},
	}
	command.Flags().BoolVar(&dryRun, "dry-run", false, "show what would be added, and write nothing")
	command.Flags().StringVar(&scope, "scope", "", "project or global (default: global for a tool's file in your home folder, else project)")
	completeWith(command, "scope", "project", "global")
	a.addJSONFlag(command)
	return command
}

func (a *app) importFile(path string, scope schema.Scope, dryRun bool) (imported, error) {
	files := a.openStore()
	if paths := files.Paths(); sameFile(path, paths.UserConfig) || sameFile(path, paths.ProjectConfig) {
		return imported{}, usageError("give the other tool's file", "%s is permit-rpc's own config", path)
	}
	plan, err := importer.Read(path, files.Root(), files.Home())
	if err != nil {
		return imported{}, err
	}
	if plan.Personal {
		scope = cmp.Or(scope, schema.ScopeGlobal)
	}
	scope = cmp.Or(scope, schema.ScopeProject)

	result := imported{Format: plan.Format, DryRun: dryRun, Grants: []schema.Grant{}, Notes: append([]importer.Note{}, plan.Notes...)}
	if result.Added, err = files.Add(plan.Additions, scope == schema.ScopeProject, dryRun); err != nil {
		return result, err
	}
	for _, refused := range result.Refused {
		result.Notes = append(result.Notes, importer.NewNote(refused.Source, refused.Key, true, refused.Why))
	}
	if err := a.importGrants(files, plan.Grants, scope, &result); err != nil {
		return result, err
	}
	result.Warnings = append([]string{}, files.Config().Warnings...)
	return result, nil
}

func (a *app) importGrants(files *store.Store, grants []importer.Grant, scope schema.Scope, result *imported) error {
	engine := a.newEngine(files, nil)
	known := map[schema.Grant]bool{}
	for _, grant := range files.Grants("").List(scope) {
		known[grant] = true
	}
	for _, wanted := range grants {
		wanted.Scope = scope
		grant := engine.NormalGrant(wanted.Grant)
		if err := cmp.Or(decide.CheckGrant(grant), store.CheckGrant(grant)); err != nil {
			result.Notes = append(result.Notes, importer.NewNote(wanted.Source, wanted.Level, true, err.Error()))
		} else if !known[grant] {
			known[grant] = true
			result.Grants = append(result.Grants, grant)
		}
	}
	if result.DryRun {
		return nil
	}
	_, err := files.AddGrants("", result.Grants...)
	return cmp.Or(err, files.Grants("").Unsaved())
}

func (a *app) printImported(result imported) {
	a.printf("Read %s.\n", result.Format)
	verb := "Added"
	if result.DryRun {
		verb = "Would add"
	}
	settings := slices.Concat(result.Settings, result.Items)
	if len(settings)+len(result.Rules) > 0 {
		a.heading(verb + " to " + printable.Text(result.File))
	} else if len(result.Grants) == 0 {
		a.printf("There is nothing new to add.\n")
	}
	for _, setting := range settings {
		a.printf("  %s: %s\n", printable.Text(setting.Key), printable.Text(store.FormatValue(setting.Value)))
	}
	for _, rule := range result.Rules {
		a.printf("  rules: %s\n", printable.Text(store.FormatValue(rule)))
	}
	if len(result.Grants) > 0 {
		a.heading(verb + " grants")
		a.printGrants("  ", result.Grants)
	}
	a.printNotes("Carried over, but not exactly", result.Notes, false)
	a.printNotes("Not carried over", result.Notes, true)
	a.warn(result.Warnings...)
}

func (a *app) printNotes(title string, notes []importer.Note, skipped bool) {
	notes = slices.DeleteFunc(slices.Clone(notes), func(note importer.Note) bool { return note.Skipped != skipped })
	if len(notes) > 0 {
		a.heading(title)
	}
	for _, note := range notes {
		a.printf("  %s: %s\n      %s\n", printable.Text(note.Source), printable.Text(note.Item), a.paint(yellow, printable.Text(note.Why)))
	}
}
