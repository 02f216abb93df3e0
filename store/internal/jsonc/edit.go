package jsonc

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"permit-rpc/schema"
)

// Set gives the member at path a value, and makes the objects that lead to it.
func (d *Document) Set(path []string, value any) error {
	last := len(path) - 1
	if old := d.Root.Get(path...); old.Exists() {
		return d.splice(old.value.StartOffset, old.value.EndOffset, layOut(value, d.indentAt(old.value.StartOffset), d.step()))
	}
	parent := d.Root.Get(path[:last]...)
	if !parent.IsObject() {
		return d.Set(path[:last], map[string]any{path[last]: value})
	}
	return d.insert(parent, func(indent string) string { return Inline(path[last]) + ": " + layOut(value, indent, d.step()) })
}

// Append adds values to the array at path, which it makes if there is none.
func (d *Document) Append(path []string, values ...any) error {
	if len(values) == 0 {
		return nil
	}
	array := d.Root.Get(path...)
	if !array.Exists() {
		return d.Set(path, values)
	}
	if !array.IsArray() {
		return &SyntaxError{array.Line(), fmt.Sprintf("%s is not a list", strings.Join(path, "."))}
	}
	return d.insert(array, func(indent string) string { return lines(values, indent) })
}

// Unset removes every member at path, and then the objects that held nothing else. Comments around it stay.
func (d *Document) Unset(path []string) error {
	last := len(path) - 1
	parent := d.Root.Get(path[:last]...)
	members := parent.members()
	at := slices.IndexFunc(members, func(member hujson.ObjectMember) bool { return nameOf(member) == path[last] })
	if at < 0 {
		return nil
	}
	value := members[at].Value
	start, end := members[at].Name.StartOffset, value.EndOffset
	comma := d.commaAfter(value)
	kept := ""
	if comma >= 0 {
		kept, end = strings.TrimLeft(string(d.text[end:comma]), " \t"), comma+1
	}
	if kept == "" {
		start, end = d.widen(start, end, comma < 0)
	}
	text := slices.Concat(d.text[:start], []byte(kept), d.text[end:])
	if comma < 0 && at > 0 { // the member before becomes the last, and plain JSON has no comma there
		before := d.commaAfter(members[at-1].Value)
		text = slices.Delete(text, before, before+1)
	}
	if err := d.load(text); err != nil {
		return err
	}
	if parent = d.Root.Get(path[:last]...); last > 0 && len(bytes.TrimSpace(d.inside(parent))) == 0 {
		return d.Unset(path[:last])
	}
	return d.Unset(path)
}

// widen extends a cut over its whole line if nothing else is there, or else over the blanks that set it apart.
func (d *Document) widen(start, end int, last bool) (int, int) {
	next := len(d.text) - len(bytes.TrimLeft(d.text[end:], " \t\r"))
	switch {
	case d.startsLine(start) && d.text[next] == '\n':
		return start - len(d.indentAt(start)), next + 1
	case last && !d.startsLine(start):
		return len(bytes.TrimRight(d.text[:start], " \t")), end
	}
	return start, len(bytes.TrimRight(d.text[:next], "\r"))
}

// insert puts one more member or element at the end of an object or array, in the style of those before it.
func (d *Document) insert(holder Node, item func(indent string) string) error {
	lastStart, last := lastOf(holder)
	closer := holder.value.EndOffset - 1
	at := len(bytes.TrimRight(d.text[:closer], " \t\r\n")) // past a comment on the last line too
	outer := d.indentAt(holder.value.StartOffset)

	var added string
	switch indent := outer + d.step(); {
	case d.startsLine(closer):
		if last != nil && d.startsLine(lastStart) {
			indent = d.indentAt(lastStart)
		}
		added = "\n" + indent + item(indent)
	case last == nil:
		added = "\n" + indent + item(indent) + "\n" + outer
	default:
		added = " " + item(outer)
	}
	switch {
	case last == nil:
		return d.splice(at, at, added)
	case d.commaAfter(*last) >= 0:
		return d.splice(at, at, added+",")
	}
	return d.load(slices.Concat(d.text[:last.EndOffset], []byte(","), d.text[last.EndOffset:at], d.withLineEnds(added), d.text[at:]))
}

// lastOf returns the last value in an object or array, and where it starts along with its name.
func lastOf(holder Node) (start int, last *hujson.Value) {
	if members := holder.members(); len(members) > 0 {
		member := &members[len(members)-1]
		return member.Name.StartOffset, &member.Value
	}
	if items := holder.Items(); len(items) > 0 {
		last = items[len(items)-1].value
		return last.StartOffset, last
	}
	return 0, nil
}

func (d *Document) commaAfter(value hujson.Value) int {
	if at := value.EndOffset + len(value.AfterExtra); d.text[at] == ',' {
		return at
	}
	return -1
}

func (d *Document) inside(holder Node) []byte {
	return d.text[holder.value.StartOffset+1 : holder.value.EndOffset-1]
}

func (d *Document) splice(start, end int, text string) error {
	return d.load(slices.Concat(d.text[:start], d.withLineEnds(text), d.text[end:]))
}

func (d *Document) withLineEnds(text string) []byte {
	if bytes.Contains(d.text, []byte("\r\n")) {
		text = strings.ReplaceAll(text, "\n", "\r\n")
	}
	return []byte(text)
}

func (d *Document) lineBefore(offset int) []byte {
	return d.text[bytes.LastIndexByte(d.text[:offset], '\n')+1 : offset]
}

func (d *Document) startsLine(offset int) bool {
	return len(d.indentAt(offset)) == len(d.lineBefore(offset))
}

func (d *Document) indentAt(offset int) string {
	line := d.lineBefore(offset)
	return string(line[:len(line)-len(bytes.TrimLeft(line, " \t"))])
}

// step is one level of the file's own indentation.
func (d *Document) step() string {
	if start, last := lastOf(d.Root); last != nil && d.indentAt(start) != "" {
		return d.indentAt(start)
	}
	return "  "
}

// layOut writes a value on one line, but gives each object in a list a line of its own.
func layOut(value any, indent, step string) string {
	items, _ := value.([]any)
	if len(items) == 0 || !strings.HasPrefix(Inline(items[0]), "{") {
		return Inline(value)
	}
	return "[\n" + indent + step + lines(items, indent+step) + "\n" + indent + "]"
}

// lines puts each value but the first on a new line.
func lines(values []any, indent string) string {
	texts := make([]string, len(values))
	for i, value := range values {
		texts[i] = Inline(value)
	}
	return strings.Join(texts, ",\n"+indent)
}

// Inline writes a value as a person would on one line, with a blank after each comma and colon.
func Inline(value any) string {
	var out bytes.Buffer
	encoder := schema.NewEncoder(&out)
	encoder.SetIndent("", " ")
	if err := encoder.Encode(value); err != nil {
		return fmt.Sprint(value)
	}
	var line strings.Builder
	for piece := range strings.Lines(out.String()) {
		line.WriteString(strings.TrimSpace(piece))
		if strings.HasSuffix(piece, ",\n") {
			line.WriteByte(' ')
		}
	}
	return line.String()
}

// Same reports whether two values would be written alike.
func Same(a, b any) bool { return Inline(a) == Inline(b) }
