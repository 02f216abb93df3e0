// Package settings puts permit-rpc's hook into an agent's settings, finds it there, and takes it out.
// All else in the file stays as it was.
package settings

import (
	"errors"
	"fmt"
	"slices"

	"github.com/tailscale/hujson"
)

// Install works out the change that adds the hook, or brings an installed one up to date.
func (f File) Install(command Command) (Change, error) {
	return f.change(func(d *document) error {
		if f.layout.versioned {
			d.ensure(d.top, 1, "version", 1)
		}
		hooks := objectIn(d.ensure(d.top, 1, "hooks", fields{}))
		if hooks == nil {
			return errors.New(`"hooks" is not an object`)
		}
		for _, event := range f.layout.events {
			list := arrayIn(d.ensure(hooks, 2, event.name, []any{}))
			if list == nil {
				return fmt.Errorf("%q is not a list", "hooks."+event.name)
			}
			installed := f.handlersIn(list, command.Program)
			if len(installed) == 0 {
				d.push(list, 3, f.entry(event, command))
			}
			for _, handler := range installed {
				f.refresh(d, handler, command)
			}
		}
		return nil
	})
}

func (f File) entry(event event, command Command) fields {
	handler := fields(slices.Clone(f.layout.before))
	for _, key := range f.layout.commandKeys {
		handler = append(handler, field{key, command.line(f.Host, key)})
	}
	handler = append(handler, f.layout.after...)
	if f.layout.failClosed.name != "" {
		handler = append(handler, f.layout.failClosed)
	}
	switch {
	case f.layout.grouped:
		return fields{{"matcher", event.matcher}, {"hooks", []fields{handler}}}
	case event.matcher != "":
		return append(handler, field{"matcher", event.matcher})
	}
	return handler
}

// refresh points a hook at this binary and turns fail-closed on. The user's own matcher,
// timeout and wrapper stay, and so do the flags unless new ones are given.
func (f File) refresh(d *document, handler handler, command Command) {
	depth := 4
	if f.layout.grouped {
		depth = 6
	}
	if len(command.Flags) == 0 {
		command.Flags = handler.Flags
	}
	if handler.plain && !slices.Equal(command.words(f.Host), handler.words(f.Host)) {
		for _, key := range f.layout.commandKeys {
			d.set(handler.object, depth, key, command.line(f.Host, key))
		}
	}
	if closed := f.layout.failClosed; closed.name != "" {
		d.set(handler.object, depth, closed.name, closed.value)
	}
}

// Uninstall works out the change that removes the hook from every event, with what that leaves empty.
// self is the running binary, in case it has been renamed.
func (f File) Uninstall(self string) (Change, error) {
	isOurs := func(value *hujson.Value) bool {
		_, ours := f.handlerIn(value, self)
		return ours
	}
	emptiesGroup := func(group *hujson.Value) bool {
		handlers := find(objectIn(group), "hooks")
		return arrayIn(handlers) != nil && dropElements(arrayIn(handlers), isOurs) && isEmpty(handlers)
	}
	emptiesEvent := func(event *hujson.ObjectMember) bool {
		list := arrayIn(&event.Value)
		return list != nil && dropElements(list, func(entry *hujson.Value) bool { return isOurs(entry) || emptiesGroup(entry) }) && isEmpty(&event.Value)
	}
	return f.change(func(d *document) error {
		dropMembers(d.top, func(member *hujson.ObjectMember) bool {
			events := objectIn(&member.Value)
			return textIn(&member.Name) == "hooks" && events != nil && dropMembers(events, emptiesEvent) && isEmpty(&member.Value)
		})
		return nil
	})
}

// handler is one installed hook.
type handler struct {
	installedCommand
	object *hujson.Object
	line   string
}

func (f File) handlerIn(value *hujson.Value, self string) (handler, bool) {
	object := objectIn(value)
	line := textIn(find(object, f.layout.commandKeys[0]))
	command, ours := recognise(line, f.Host, self)
	return handler{command, object, line}, ours
}

// handlersIn finds this hook in an event's list, and in the groups in it.
func (f File) handlersIn(list *hujson.Array, self string) (found []handler) {
	if list == nil {
		return nil
	}
	for i := range list.Elements {
		entry := &list.Elements[i]
		if handler, ours := f.handlerIn(entry, self); ours {
			found = append(found, handler)
		}
		found = append(found, f.handlersIn(arrayIn(find(objectIn(entry), "hooks")), self)...)
	}
	return found
}
