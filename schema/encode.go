package schema

import (
	"bytes"
	"encoding/json"
	"io"
)

// NewEncoder returns a JSON encoder that leaves the &, < and > of a command readable.
func NewEncoder(out io.Writer) *json.Encoder {
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	return encoder
}

// Encode writes a value as NewEncoder does, on one line without its end.
// It is for plain data and generic JSON, which always encode.
func Encode(value any) []byte {
	var text bytes.Buffer
	_ = NewEncoder(&text).Encode(value)
	return bytes.TrimSpace(text.Bytes())
}
