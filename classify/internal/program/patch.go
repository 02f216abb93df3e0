package program

import (
	"permit-rpc/classify/edit"
	"permit-rpc/classify/effect"
	"permit-rpc/classify/internal/catalog"
	"permit-rpc/classify/internal/level"
	"permit-rpc/classify/internal/word"
)

// runPatch handles Codex's patch tool, called through the shell.
func runPatch(c *Command) word.Word {
	words, text := c.Words(), c.Input.Stdin
	if len(words) > 1 {
		text = words[1]
	}
	patch, err := edit.ParsePatch(text.Text)
	doubt := func(why string) {
		c.Record.Facts.Restrict(level.BoundToLine)
		c.Record.Opaque(effect.Unknown, why)
	}
	switch {
	case err != nil || !text.IsKnown() || len(words) > 2:
		doubt("which files its patch changes cannot be worked out")
	case len(patch.Environments) > 0:
		doubt("its files may be on another machine")
	}
	invocation := &catalog.Invocation{Class: effect.Edit, Action: []int{0}}
	use := func(role catalog.Role, files []string) {
		for _, file := range files {
			invocation.Uses = append(invocation.Uses, catalog.Use{Role: role, Word: word.Literal(file), Index: catalog.Implied})
		}
	}
	if err == nil {
		writes, deletes := patch.Paths()
		use(catalog.Write, writes)
		use(catalog.Delete, deletes)
		use(catalog.Read, patch.Moved())
	}
	return newCall(c, invocation).run()
}
