package catalog

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"permit-rpc/classify/effect"
	"permit-rpc/classify/internal/word"
)

// entry is a description, compiled.
type entry struct {
	traits Traits
	// cmdlet is nil unless the entry is one.
	cmdlet *Cmdlet
	plain  behaviour
	forms  []form
	flags  map[string]flag
	style  string
	// emptyValue names a flag whose optional value may also be an empty word after it.
	emptyValue     string
	info, harmless []string
	// getFlags is nil unless the program is an HTTP client.
	getFlags      []string
	preview       []test
	open, inherit bool
	// stopsFlags says that one of its roles ends its flags; hasKeyword, that it has a flag with no dash, as dd has.
	stopsFlags, hasKeyword bool
}

// behaviour is what an entry or one of its forms does. What a form leaves unset is nil or empty.
type behaviour struct {
	text  behaviourText
	class effect.Class
	wraps bool
	args  slots
	also  []Use
}

var (
	styles     = []string{"apart", "eager", "gnu", "go", "nopt", "posix", "tar", "text"}
	skipsKinds = []string{"hidden", "ignored", "untracked", "nothing"}
)

// flag lists the roles of a flag's values.
type flag struct {
	values   []Role
	optional bool
	// isList says that its values go on up to the next flag.
	isList bool
}

func (d *description) compile() (*entry, error) {
	e := &entry{
		traits: d.Traits, flags: map[string]flag{}, style: d.Style, emptyValue: d.EmptyValue, open: d.Open,
		inherit: d.Inherit, info: strings.Fields(d.Info), harmless: strings.Fields(d.Harmless),
	}
	if d.GetFlags != nil {
		e.getFlags = strings.Fields("| " + strings.Join(d.GetFlags, " ")) // a pipe on its input counts as a flag
	}
	err := cmp.Or(oneOf("style", d.Style, styles), d.check())
	if err != nil {
		return nil, err
	}
	e.plain, err = e.compileBehaviour(d.behaviourText)
	if err != nil {
		return nil, err
	}
	for text := range strings.FieldsSeq(strings.Join(d.Flags, " ")) {
		if err := e.addFlag(text); err != nil {
			return nil, fmt.Errorf("flag %s: %w", text, err)
		}
	}
	for _, text := range d.When {
		compiled := form{when: e.compileTests(text.If), and: e.compileTests(text.And), unless: e.compileTests(text.Unless)}
		compiled.behaviour, err = e.compileBehaviour(text.behaviourText)
		if err == nil {
			compiled.roles, err = e.compileRoles(text.Roles)
		}
		if err != nil {
			return nil, fmt.Errorf("when %q: %w", text.If, err)
		}
		e.forms = append(e.forms, compiled)
	}
	e.preview = e.compileTests(d.Preview)
	if d.Cmdlet != "" {
		err = e.compileCmdlet(d)
	}
	return e, err
}

func (e *entry) addFlag(text string) error {
	name, values, hasValue := strings.Cut(text, "=")
	var compiled flag
	name, compiled.optional = strings.CutSuffix(name, "[")
	if compiled.optional {
		values = strings.TrimSuffix(values, "]")
	}
	values, compiled.isList = strings.CutSuffix(values, "*")
	if hasValue {
		for value := range strings.SplitSeq(values, ",") {
			role, err := parseRole(value)
			if err != nil {
				return err
			}
			compiled.values = append(compiled.values, role)
			e.stopsFlags = e.stopsFlags || role.takesRest()
		}
	}
	e.hasKeyword = e.hasKeyword || !strings.HasPrefix(name, "-")
	e.flags[name] = compiled
	return nil
}

// compileRoles reads the other roles that a form gives to the values of flags.
func (e *entry) compileRoles(text string) (map[string]Role, error) {
	byFlag := map[string]Role{}
	for field := range strings.FieldsSeq(text) {
		name, value, _ := strings.Cut(field, "=")
		role, err := parseRole(value)
		if err != nil {
			return nil, err
		}
		if values := e.flags[name].values; len(values) != 1 || values[0] == Text {
			return nil, fmt.Errorf("roles names %s, which must be under flags with a role other than text", name)
		}
		byFlag[name] = role
	}
	return byFlag, nil
}

func (e *entry) compileBehaviour(t behaviourText) (b behaviour, err error) {
	b = behaviour{text: t, class: effect.Unknown, wraps: t.Does == "wrap"}
	if b.wraps {
		b.class = effect.ReadOnly
	} else if t.Does != "" {
		b.class, err = parseClass(t.Does)
		if err != nil {
			return b, err
		}
	}
	if t.Args != nil {
		b.args, err = parseSlots(*t.Args)
		if err != nil {
			return b, err
		}
		e.stopsFlags = e.stopsFlags || slices.ContainsFunc(b.args, func(s slot) bool { return s.role.endsFlags() })
	}
	for implied := range strings.FieldsSeq(t.Also) {
		name, value, _ := strings.Cut(implied, "=")
		role, err := parseRole(name)
		if err != nil {
			return b, err
		}
		b.also = append(b.also, Use{Role: role, Word: word.Literal(value), Index: Implied})
	}
	if _, known := effect.HazardOf(t.Danger); t.Danger != "" && !known {
		return b, oneOf("danger", t.Danger, effect.DangerKeys())
	}
	for skipped := range strings.FieldsSeq(t.Skips) {
		if err := oneOf("skips", skipped, skipsKinds); err != nil {
			return b, err
		}
	}
	return b, oneOf("prints", t.Prints, printsKinds)
}

func parseClass(name string) (effect.Class, error) {
	names := []string{"wrap"}
	for class := effect.Inline; class <= effect.ReadOnly; class++ {
		if class.String() == name {
			return class, nil
		}
		names = append(names, class.String())
	}
	return effect.Unknown, oneOf("does", name, names)
}

func oneOf[T ~string](field string, value T, choices []T) error {
	if value == "" || slices.Contains(choices, value) {
		return nil
	}
	listed := strings.ReplaceAll(strings.Trim(fmt.Sprint(choices), "[]"), " ", ", ")
	return fmt.Errorf("%s cannot be %q; choose from %s", field, value, listed)
}
