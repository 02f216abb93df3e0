package replay

import (
	"bufio"
	"bytes"
	"errors"
	"io"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"permit-rpc/schema"
)

var errLongLine = errors.New("longer than 16 MiB")

// lineReader holds one line at a time, however long the input or its lines are.
type lineReader struct {
	input *bufio.Reader
	line  []byte
}

// newLineReader reads UTF-8, and UTF-16 if a byte order mark says so.
func newLineReader(input io.Reader) *lineReader {
	decoded := transform.NewReader(input, unicode.BOMOverride(transform.Nop))
	return &lineReader{input: bufio.NewReaderSize(decoded, 64<<10)}
}

// next returns a line, trimmed and valid until the next call. After errLongLine, reading may go on.
func (r *lineReader) next() ([]byte, error) {
	r.line = r.line[:0]
	for size := 0; ; {
		chunk, err := r.input.ReadSlice('\n')
		if size += len(chunk); size <= schema.MaxMessage {
			r.line = append(r.line, chunk...)
		}
		switch {
		case errors.Is(err, bufio.ErrBufferFull):
		case err != nil && (size == 0 || !errors.Is(err, io.EOF)):
			return nil, err
		case size > schema.MaxMessage:
			return nil, errLongLine
		default:
			return bytes.TrimSpace(r.line), nil
		}
	}
}
