package schema

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"maps"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v5"
)

// TestTypesAgreeWithSchemas reads this package's source, so a new type needs no entry here:
// give the struct T a types/T.json, or describe it inside the schema of a type that holds it.
func TestTypesAgreeWithSchemas(t *testing.T) {
	source := readSource(t)
	for _, name := range Names() {
		rules, err := Compiled(name)
		if err != nil {
			t.Errorf("%s: %v", name, err)
			continue
		}
		if source.types[name] == nil {
			t.Errorf("%s has no Go type", fileOf(name))
			continue
		}
		source.compare(name, ast.NewIdent(name), rules)
		if values := source.constants[name]; len(values) != len(rules.Enum) {
			t.Errorf("%s: the constants are %v, but the enum is %v", name, values, rules.Enum)
		}
	}
	for name, definition := range source.types {
		if object, ok := definition.(*ast.StructType); ok && ast.IsExported(name) && !source.compared[name] && len(source.fields(object)) > 0 {
			t.Errorf("%s has no schema: add %s", name, fileOf(name))
		}
	}
}

type goSource struct {
	*testing.T
	types     map[string]ast.Expr
	constants map[string][]string
	compared  map[string]bool
}

func readSource(t *testing.T) goSource {
	source := goSource{t, map[string]ast.Expr{}, map[string][]string{}, map[string]bool{}}
	paths, _ := filepath.Glob("*.go")
	for _, path := range paths {
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, 0)
		if err != nil {
			t.Fatal(err)
		}
		for node := range ast.Preorder(file) {
			switch spec := node.(type) {
			case *ast.TypeSpec:
				source.types[spec.Name.Name] = spec.Type
			case *ast.ValueSpec:
				if name, typed := spec.Type.(*ast.Ident); typed && len(spec.Values) == 1 {
					source.constants[name.Name] = append(source.constants[name.Name], strings.Trim(types.ExprString(spec.Values[0]), `"`))
				}
			}
		}
	}
	return source
}

type goField struct {
	kind     ast.Expr
	optional bool
}

func (s goSource) fields(object *ast.StructType) map[string]goField {
	fields := map[string]goField{}
	for _, field := range object.Fields.List {
		if field.Tag != nil {
			name, options, _ := strings.Cut(reflect.StructTag(strings.Trim(field.Tag.Value, "`")).Get("json"), ",")
			fields[name] = goField{field.Type, strings.Contains(options, "omit")}
		} else if embedded, ok := s.types[types.ExprString(field.Type)].(*ast.StructType); ok && field.Names == nil {
			maps.Copy(fields, s.fields(embedded))
		}
	}
	delete(fields, "-")
	return fields
}

var jsonTypes = map[string]string{
	"string": "string", "time.Time": "string", "bool": "boolean", "int": "integer", "int64": "integer", "float64": "number",
}

func (s goSource) compare(at string, kind ast.Expr, rules *jsonschema.Schema) {
	rules = resolve(rules)
	switch kind := kind.(type) {
	case *ast.StarExpr:
		s.compare(at, kind.X, rules)
	case *ast.ArrayType:
		rules = s.expect(at, "array", rules)
		items, _ := rules.Items.(*jsonschema.Schema)
		s.compare(at+"[]", kind.Elt, items)
	case *ast.MapType:
		values, _ := s.expect(at, "object", rules).AdditionalProperties.(*jsonschema.Schema)
		s.compare(at+".*", kind.Value, values)
	case *ast.StructType:
		s.compareStruct(at, s.fields(kind), s.expect(at, "object", rules))
	default:
		name := types.ExprString(kind)
		if definition := s.types[name]; definition != nil {
			s.compared[name] = true
			for _, value := range rules.Enum {
				if known := s.constants[name]; known != nil && !slices.Contains(known, value.(string)) {
					s.Errorf("%s: %q is no constant of %s", at, value, name)
				}
			}
			s.compare(at, definition, rules)
		} else if name != "any" && name != "json.RawMessage" {
			s.expect(at, jsonTypes[name], rules)
		}
	}
}

// expect returns the alternative of rules that has the wanted type.
func (s goSource) expect(at, want string, rules *jsonschema.Schema) *jsonschema.Schema {
	for _, option := range slices.Concat([]*jsonschema.Schema{rules}, rules.AllOf, rules.OneOf, rules.AnyOf) {
		if option = resolve(option); slices.Contains(option.Types, want) || want == "string" && len(option.Enum) > 0 {
			return option
		}
	}
	s.Errorf("%s: Go has %q, the schema %q", at, want, rules.Types)
	return rules
}

func (s goSource) compareStruct(at string, fields map[string]goField, rules *jsonschema.Schema) {
	if rules.AdditionalProperties != false {
		s.Errorf(`%s: the schema needs "additionalProperties": false`, at)
	}
	for name := range rules.Properties {
		if _, known := fields[name]; !known && name != "$schema" {
			s.Errorf("%s.%s is missing in Go", at, name)
		}
	}
	// A config file may leave out any key, while the Go type has them all filled in.
	partial := strings.Contains(rules.Location, configFile)
	for name, field := range fields {
		property := rules.Properties[name]
		if property == nil {
			s.Errorf("%s.%s is missing in the schema", at, name)
			continue
		}
		if required := slices.Contains(rules.Required, name); required == field.optional && (required || !partial) {
			s.Errorf("%s.%s: omitempty is %t in Go, and required is %t in the schema", at, name, field.optional, required)
		}
		s.compare(at+"."+name, field.kind, property)
	}
}
