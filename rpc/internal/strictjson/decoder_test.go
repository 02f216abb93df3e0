package strictjson

import (
	"encoding/json"
	"errors"
	"reflect"
	"strings"
	"testing"
	"unicode/utf8"
)

var refused = map[string]string{
	`{"a":1,"a":2}`:              "appears twice",
	`[{"b":{"a":1,"\u0061":2}}]`: "appears twice",
	"\"\xff\"":                   "invalid UTF-8",
	"\"\xed\xa0\x80\"":           "invalid UTF-8",
	`"\ud83d"`:                   "surrogate",
	`"\ude00\ud83d"`:             "surrogate",
	`1e999`:                      "out of range",
	`"\x41"`:                     "unknown escape",
	"\"a\tb\"":                   "control character",
	`[1,]`:                       "expected a value",
	`{"a":1,}`:                   "expected a key",
	`[01]`:                       "expected a comma",
	`{} {}`:                      "text after",
	"1\x00":                      "text after",
	`"a\`:                        "left open",
	``:                           "expected a value",
}

func TestRefusals(t *testing.T) {
	for text, want := range refused {
		if _, err := Decode([]byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}

func TestLimits(t *testing.T) {
	nested := func(depth int) string { return strings.Repeat("[", depth) + `"]"` + strings.Repeat("]", depth) }
	if _, err := Decode([]byte(nested(maxDepth))); err != nil {
		t.Error(err)
	}
	for _, excess := range []string{nested(maxDepth), nested(100_000), "[" + strings.Repeat("0,", maxValues) + "0]"} {
		value, err := Decode([]byte(`{"params":` + excess + `,"id":7}`))
		if !errors.Is(err, ErrLimit) || value.(map[string]any)["id"] != 7.0 {
			t.Errorf("%.20s: got %v, and the id must survive", excess, err)
		}
	}
}

func TestLargeIntegersKeepTheirDigits(t *testing.T) {
	if value, _ := Decode([]byte("9007199254740993")); value != json.Number("9007199254740993") {
		t.Errorf("got %#v", value)
	}
}

// Law: what is accepted means the same to encoding/json, and what that accepts has no syntax error here.
func FuzzAgreesWithEncodingJSON(f *testing.F) {
	for text := range refused {
		f.Add([]byte(text))
	}
	f.Add([]byte(` {"a" : [1, -0.5e+3, true, false, null, {}, []], "\"\\\/\b\f\n\r\t": "é\u00e9\ud83d\ude00"} `))
	f.Fuzz(func(t *testing.T, text []byte) {
		d := NewDecoder(text)
		ours, _ := d.Value()
		if d.Finish() != nil {
			if json.Valid(text) && utf8.Valid(text) {
				t.Fatalf("valid JSON was refused: %v", d.Finish())
			}
			return
		}
		if d.TakeFlaw() != nil {
			return
		}
		var theirs, again any
		if err := json.Unmarshal(text, &theirs); err != nil {
			t.Fatalf("invalid JSON was accepted: %v", err)
		}
		encoded, _ := json.Marshal(ours) // turns large integers into floats
		if err := json.Unmarshal(encoded, &again); err != nil || !reflect.DeepEqual(again, theirs) {
			t.Fatalf("got %#v, want %#v", ours, theirs)
		}
	})
}
