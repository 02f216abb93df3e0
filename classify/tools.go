package classify

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"permit-rpc/classify/effect"
	"permit-rpc/classify/internal/place"
	"permit-rpc/schema"
)

// Tools holds the tools that a host has described. The zero value is ready, and safe for concurrent use.
type Tools struct {
	mu         sync.RWMutex
	registered map[string]*tool
}

// Register describes a tool, or describes it anew.
func (t *Tools) Register(d schema.ToolDescription) error {
	switch {
	case d.Name == "":
		return errors.New(`"name" is empty; give the name by which the tool is called`)
	case isReserved(d.Name):
		return fmt.Errorf("%q is built in and cannot be redescribed; give the tool another name", d.Name)
	case d.Edits && d.ReadOnly:
		return errors.New(`"edits" and "readOnly" are both set; keep the one that is true`)
	case slices.Contains(d.PathFields, ""):
		return errors.New(`"pathFields" holds an empty name`)
	}
	d.PathFields = slices.Clone(d.PathFields)
	described := &tool{common: d.Name, read: func(r *reading) { r.described(d) }}
	if d.Edits {
		described.touches = effect.Write
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.registered == nil {
		t.registered = map[string]*tool{}
	}
	t.registered[d.Name] = described
	return nil
}

// isReserved reports whether grants, rules or the allow list already give a name a meaning.
func isReserved(name string) bool {
	return builtIn()[name] != nil || name == "danger" ||
		slices.ContainsFunc(vocabulary(), func(t tool) bool { return t.common == name })
}

func (t *Tools) lookup(name string) *tool {
	if known := builtIn()[name]; known != nil {
		if known.common == "" {
			return &tool{common: name, read: known.read}
		}
		return known
	}
	if t != nil {
		t.mu.RLock()
		defer t.mu.RUnlock()
		if described := t.registered[name]; described != nil {
			return described
		}
	}
	return &tool{common: name, read: (*reading).unknown}
}

func (r *reading) described(d schema.ToolDescription) {
	r.Server = serverOf(d.Name)
	if d.CommandField != "" {
		r.commands(field{d.CommandField})
	}
	args := r.input.all(d.PathFields)
	if d.CommandField == "" && len(d.PathFields) > 0 {
		args = r.input.main(d.PathFields)
	}
	paths, _ := r.texts(args)
	paths = withoutEmpty(paths)
	for _, path := range paths {
		if d.CommandField == "" {
			r.mention(path)
		}
		r.touch(place.Access{Kind: r.tool.pathKind(), Path: path, Recursive: !d.Edits})
	}
	pathless := len(paths)+len(r.params.Paths) == 0
	switch {
	case d.Edits && pathless && len(d.PathFields) > 0:
		r.lacks(d.PathFields)
	case d.Edits && pathless:
		r.byName(effect.Tool, effect.Edit, "")
	case d.Edits, d.CommandField != "":
	case !d.ReadOnly:
		r.byName(effect.Tool, effect.Unknown, "")
	case pathless:
		r.byName(effect.Tool, effect.ReadOnly, "")
	}
}

func (r *reading) harmless() {}

func (r *reading) question() { r.byName(effect.Question, effect.Unknown, "") }

func (r *reading) unknown() {
	r.Server = serverOf(r.Tool)
	r.byName(effect.Tool, effect.Unknown, "")
}

// messageToAgent tells Codex's note to a sub-agent from the many other tools that are called send_message.
func (r *reading) messageToAgent() {
	object, _ := r.input.value.(map[string]any)
	for key := range object {
		if !(field{"target", "id", "message", "items", "interrupt"}).matches(key) {
			r.unknown()
			return
		}
	}
	if !r.input.set(field{"target", "id"}) {
		r.unknown()
	}
}

// mcpProxy reads pi's one tool for all MCP servers, so that each server and tool has its own grants.
func (r *reading) mcpProxy() {
	servers, names := r.optional(field{"server"}), r.optional(field{"tool"})
	if len(servers) == 1 && len(names) == 1 && !strings.Contains(servers[0], "__") {
		r.Tool = "mcp__" + servers[0] + "__" + names[0]
	}
	r.unknown()
}

// serverOf finds the server in mcp__SERVER__TOOL, or in Gemini CLI's mcp_SERVER_TOOL.
func serverOf(name string) string {
	for _, separator := range [...]string{"__", "_"} {
		if rest, isMCP := strings.CutPrefix(name, "mcp"+separator); isMCP {
			if server, tool, _ := strings.Cut(rest, separator); server != "" && tool != "" {
				return "mcp" + separator + server
			}
			return ""
		}
	}
	return ""
}
