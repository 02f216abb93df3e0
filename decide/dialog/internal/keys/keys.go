// Package keys turns the bytes that a terminal sends into key presses.
package keys

// Key is one press, or one paste.
type Key struct {
	// Name is the character itself, or a name such as "enter", "ctrl-c" or "alt-m".
	Name string
	// Text is what the key would insert: the character, or all that was pasted.
	Text string
}

// Names of the keys that are not characters.
const (
	Enter     = "enter"
	Tab       = "tab"
	BackTab   = "shift-tab"
	Esc       = "esc"
	Backspace = "backspace"
	Delete    = "delete"
	Up        = "up"
	Down      = "down"
	Left      = "left"
	Right     = "right"
	Home      = "home"
	End       = "end"
	PageUp    = "pgup"
	PageDown  = "pgdn"
	Interrupt = "ctrl-c"
	Paste     = "paste"
)

// Modifier bits, as terminals report them.
const (
	shift = 1 << iota
	alt
	ctrl
	otherModifiers = 8 | 16 | 32 // super, hyper and meta; the locks above them do not count
)

// character is the key for a code point, which may be a control character.
func character(r rune, modifiers int) Key {
	switch {
	case r == '\r' || r == '\n':
		return named(Enter, modifiers)
	case r == '\t':
		return named(Tab, modifiers)
	case r == escape:
		return named(Esc, modifiers)
	case r == 0x7f || r == '\b':
		return named(Backspace, modifiers)
	case r < ' ':
		return named(string(r+0x60), modifiers|ctrl)
	case modifiers&(alt|ctrl) != 0:
		return named(string(r), modifiers)
	}
	return Key{Name: string(r), Text: string(r)}
}

func named(name string, modifiers int) Key {
	if modifiers&shift != 0 {
		name = "shift-" + name
	}
	if modifiers&alt != 0 {
		name = "alt-" + name
	}
	if modifiers&ctrl != 0 {
		name = "ctrl-" + name
	}
	return Key{Name: name}
}
