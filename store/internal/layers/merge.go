package layers

import (
	"encoding/json"
	"slices"

	"permit-rpc/schema"
)

// Standing is how far a file is believed.
type Standing uint8

// The standings.
const (
	Untrusted Standing = iota // a project's file: it may only tighten
	Pinned                    // a project's file that the person has read
	Own                       // the user's file, or the one given by --config
)

// Stack is the defaults with files laid over them.
type Stack struct {
	tree Tree
	// Sources says where each key that a file has set comes from, as "file:line".
	// A list that adds up has one for each item, in order.
	Sources map[string][]string
	Ignored []schema.IgnoredSetting
}

// NewStack starts from the defaults.
func NewStack() *Stack { return &Stack{tree: TreeOf(Defaults()), Sources: map[string][]string{}} }

// Config returns the settings in force.
func (s *Stack) Config() (config schema.Config, err error) {
	text, err := json.Marshal(s.tree)
	if err == nil {
		err = json.Unmarshal(text, &config)
	}
	return config, err
}

// Tree returns them as generic JSON.
func (s *Stack) Tree() Tree { return s.tree }

// AddsUp reports whether the files' lists are joined. Any other list replaces the one below it.
func AddsUp(key string) bool {
	return slices.Contains([]string{"rules", "secrets.add", "secrets.except", "requireAlways", "judge.alwaysAsk"}, key)
}

// Lay puts a file on top.
func (s *Stack) Lay(file *File, standing Standing) {
	// A file's "*" goes first, since it sweeps away the looser names of the files below.
	entries := slices.Clone(file.Entries)
	slices.SortStableFunc(entries, func(a, b Entry) int { return rankOfName(a) - rankOfName(b) })
	for _, entry := range entries {
		source := Place(file.Path, entry.Line)
		ignored := schema.IgnoredSetting{Setting: schema.Setting{Key: entry.Label(), Value: entry.Value, Source: source}}
		switch {
		case standing == Own:
			s.apply(entry, source)
		case NeverFromProject(entry):
			ignored.Always = true
			s.Ignored = append(s.Ignored, ignored)
		case standing == Pinned:
			s.apply(entry, source)
		case !s.tighten(entry, source):
			s.Ignored = append(s.Ignored, ignored)
		}
	}
}

func rankOfName(entry Entry) int {
	if entry.Name == "*" {
		return 0
	}
	return 1
}

func (s *Stack) apply(entry Entry, source string) {
	switch current := s.tree.at(entry.Key); {
	case AddsUp(entry.Key):
		s.tree.put(entry.Key, append(current.([]any), entry.Value))
		s.Sources[entry.Key] = append(s.Sources[entry.Key], source)
	case entry.Name != "":
		named := current.(map[string]any)
		if entry.Name == "*" && entry.Key != "programs" {
			for name, action := range named {
				if stricter(actions, entry.Value, action) {
					delete(named, name)
					delete(s.Sources, join(entry.Key, name))
				}
			}
		}
		named[entry.Name] = entry.Value
		s.Sources[entry.Label()] = []string{source}
	default:
		s.tree.put(entry.Key, entry.Value)
		s.Sources[entry.Key] = []string{source}
	}
}
