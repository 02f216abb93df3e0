package schema

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/santhosh-tekuri/jsonschema/v5"
)

// origin is a made-up address, so that no reference leads to the disk or the network.
const origin = "embedded://schema/"

// compiled holds each schema from its first use on. A run pays only for the messages it meets.
var compiled sync.Map

// Compiled returns the schema of the named Go type.
func Compiled(name string) (*jsonschema.Schema, error) {
	if known, ok := compiled.Load(name); ok {
		return known.(*jsonschema.Schema), nil
	}
	compiler := jsonschema.NewCompiler()
	compiler.Draft = jsonschema.Draft7
	compiler.LoadURL = func(address string) (io.ReadCloser, error) {
		return files.Open(strings.TrimPrefix(address, origin))
	}
	fresh, err := compiler.Compile(origin + fileOf(name))
	if err != nil {
		return nil, err
	}
	compiled.Store(name, fresh)
	return fresh, nil
}

// OptionalFields lists the fields that the named type can do without, in order.
func OptionalFields(name string) ([]string, error) {
	rules, err := Compiled(name)
	if err != nil {
		return nil, err
	}
	return slices.DeleteFunc(slices.Sorted(maps.Keys(rules.Properties)), func(field string) bool {
		return slices.Contains(rules.Required, field)
	}), nil
}

// FieldError says which field of a value breaks its schema, and how.
type FieldError struct {
	// Field is a path such as "remember[0].level". It is empty for the value as a whole.
	Field   string
	Problem string
}

func (e *FieldError) Error() string {
	if e.Field == "" {
		return e.Problem
	}
	return e.Field + ": " + e.Problem
}

// Validate checks generic JSON against the schema of the named Go type.
// A value that breaks it gives a *FieldError.
func Validate(name string, value any) error {
	rules, err := Compiled(name)
	if err != nil {
		return err
	}
	err = rules.Validate(value)
	broken, ok := errors.AsType[*jsonschema.ValidationError](err)
	if !ok {
		return err
	}
	// The library finds faults in map order. Sorting gives the same input the same message.
	cause := slices.MinFunc(causes(broken), func(a, b *jsonschema.ValidationError) int {
		return cmp.Or(cmp.Compare(a.InstanceLocation, b.InstanceLocation), cmp.Compare(a.KeywordLocation, b.KeywordLocation))
	})
	return describe(cause, rules, value)
}

func causes(broken *jsonschema.ValidationError) (leaves []*jsonschema.ValidationError) {
	if len(broken.Causes) == 0 {
		return append(leaves, broken)
	}
	for _, cause := range broken.Causes {
		leaves = append(leaves, causes(cause)...)
	}
	return leaves
}

// describe follows the cause's location into the value and its schema, so that it can name
// a field that is missing or unknown: the library reports those at the object that holds them.
func describe(cause *jsonschema.ValidationError, rules *jsonschema.Schema, value any) *FieldError {
	field := ""
	for _, step := range strings.Split(cause.InstanceLocation, "/")[1:] {
		switch parent := value.(type) {
		case []any:
			index, _ := strconv.Atoi(step)
			items, _ := resolve(rules).Items.(*jsonschema.Schema)
			field, value, rules = field+"["+step+"]", parent[index], items
		case map[string]any:
			key, _ := url.PathUnescape(strings.NewReplacer("~1", "/", "~0", "~").Replace(step))
			field, value, rules = member(field, key), parent[key], resolve(rules).Properties[key]
		}
	}
	rules = resolve(rules)
	object, _ := value.(map[string]any)
	switch keyword := cause.KeywordLocation[strings.LastIndexByte(cause.KeywordLocation, '/')+1:]; {
	case keyword == "required":
		for _, key := range rules.Required {
			if _, present := object[key]; !present {
				return &FieldError{member(field, key), "is required"}
			}
		}
	case keyword == "additionalProperties" && len(rules.Types) > 0:
		for _, key := range slices.Sorted(maps.Keys(object)) {
			if rules.Properties[key] == nil {
				known := cmp.Or(strings.Join(slices.Sorted(maps.Keys(rules.Properties)), ", "), "none")
				return &FieldError{member(field, key), fmt.Sprintf("is not a known field (known: %s)", known)}
			}
		}
	case keyword == "minLength" && rules.MinLength == 1:
		return &FieldError{field, "must not be empty"}
	}
	return &FieldError{field, cause.Message}
}

// resolve follows references. Where the schema says nothing it returns an empty one.
func resolve(rules *jsonschema.Schema) *jsonschema.Schema {
	if rules == nil {
		return &jsonschema.Schema{}
	}
	if rules.Ref != nil {
		return resolve(rules.Ref)
	}
	return rules
}

// member extends a field's path. The key is the sender's text, so it is cut short.
func member(field, key string) string {
	return strings.TrimPrefix(fmt.Sprintf("%s.%.80s", field, key), ".")
}
