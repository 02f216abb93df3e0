package schema

import (
	"bytes"
	"encoding/json"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v5"
)

func generic(t *testing.T, text string) (value any) {
	t.Helper()
	if err := json.Unmarshal([]byte(text), &value); err != nil {
		t.Fatal(err)
	}
	return value
}

func TestErrorsNameTheField(t *testing.T) {
	for _, c := range []struct{ name, value, want string }{
		{"CheckParams", `{}`, "tool: is required"},
		{"CheckParams", `{"tool":""}`, "tool: must not be empty"},
		{"CheckParams", `{"tool":1}`, "tool: expected string"},
		{"CheckParams", `{"Tool":"bash"}`, "Tool: is not a known field (known: callId, cwd,"},
		{"CheckParams", `{"tool":"bash","risk":"none"}`, `risk: value must be one of "low"`},
		{"CheckParams", `{"tool":"bash","paths":["a",2]}`, "paths[1]: expected string"},
		{"CheckParams", `[]`, "expected object"},
		{"Answer", `{"decision":"ask"}`, "decision: value must be one of"},
		{"Answer", `{"decision":"allow","remember":[{"tool":"bash"}]}`, "remember[0].level: is required"},
		{"Empty", `{"a/b":1}`, "a/b: is not a known field (known: none)"},
	} {
		if err := Validate(c.name, generic(t, c.value)); err == nil || !strings.HasPrefix(err.Error(), c.want) {
			t.Errorf("%s %s: got %v, want %s", c.name, c.value, err, c.want)
		}
	}
}

func TestBundleStandsAlone(t *testing.T) {
	bundle, err := Bundle("Answer")
	if err != nil {
		t.Fatal(err)
	}
	text, _ := json.Marshal(bundle)
	compiler := jsonschema.NewCompiler()
	if err := compiler.AddResource("mem://bundle", bytes.NewReader(text)); err != nil {
		t.Fatal(err)
	}
	answer := compiler.MustCompile("mem://bundle")
	if err := answer.Validate(generic(t, `{"decision":"allow","remember":[{"tool":"bash","level":"go"}]}`)); err != nil {
		t.Error(err)
	}
	if answer.Validate(generic(t, `{"decision":"allow","remember":[{"tool":"bash"}]}`)) == nil {
		t.Error("the bundle lost its reference to Choice")
	}
}
