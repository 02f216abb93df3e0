package auditlog

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"
	"os"
	"slices"
	"strings"
	"syscall"

	"permit-rpc/schema"
	"permit-rpc/store/internal/disk"
)

// longestLine is more than an entry of the longest fields takes with every byte escaped.
const longestLine = 4 << 20

// part is one file of the log, as long as it was when it was opened.
type part struct {
	*os.File
	size int64
}

func openPart(path string) (part, error) {
	file, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return part{}, err
	}
	info, err := file.Stat()
	if err != nil || !info.Mode().IsRegular() {
		file.Close()
		return part{}, fmt.Errorf("%s is not a regular file", path)
	}
	return part{file, info.Size()}, nil
}

// parts are the log's files, oldest first. They are opened together, so a rotation while they are read loses nothing.
type parts []part

func (l *Log) openParts() (opened parts, err error) {
	for _, path := range slices.Backward(Files(l.path)) {
		if one, failure := openPart(path); failure == nil {
			opened = append(opened, one)
		} else if !disk.Absent(failure) {
			err = errors.Join(err, failure)
		}
	}
	return opened, err
}

func (all parts) Close() error {
	for _, one := range all {
		one.Close()
	}
	return nil
}

// Open returns the lines as they are stored, and their size.
func (l *Log) Open() (io.ReadCloser, int64, error) {
	all, err := l.openParts()
	if err != nil {
		all.Close()
		return nil, 0, err
	}
	var readers []io.Reader
	var size int64
	for _, one := range all {
		readers = append(readers, io.NewSectionReader(one, 0, one.size), strings.NewReader("\n"))
		size += one.size
	}
	return struct {
		io.Reader
		io.Closer
	}{io.MultiReader(readers...), all}, size, nil
}

// Entries streams the log, oldest first. It goes on after an error.
func (l *Log) Entries() iter.Seq2[schema.AuditEntry, error] {
	return func(yield func(schema.AuditEntry, error) bool) {
		all, err := l.openParts()
		defer all.Close() //nolint:staticcheck // an error leaves the other parts open
		if err != nil && !yield(schema.AuditEntry{}, err) {
			return
		}
		for _, one := range all {
			for entry, err := range one.entries(0, one.size) {
				if !yield(entry, err) {
					return
				}
			}
		}
	}
}

// entries reads the lines between two offsets.
func (p part) entries(from, to int64) iter.Seq2[schema.AuditEntry, error] {
	return func(yield func(schema.AuditEntry, error) bool) {
		lines := bufio.NewScanner(io.NewSectionReader(p, from, to-from))
		lines.Buffer(nil, longestLine)
		for lines.Scan() {
			for text := range entryTexts(bytes.TrimPrefix(lines.Bytes(), []byte("\ufeff"))) {
				if !yield(p.decode(text)) {
					return
				}
			}
		}
		if err := lines.Err(); err != nil {
			yield(schema.AuditEntry{}, fmt.Errorf("%s: %w", p.Name(), err))
		}
	}
}

// entryTexts splits a line where an entry starts, so that one which was joined to a torn one is still read.
func entryTexts(line []byte) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		for line = bytes.TrimSpace(line); len(line) > 0; {
			end := 1 + bytes.Index(line[1:], []byte(`{"v":`)) // no string can hold these bytes
			if end == 0 {
				end = len(line)
			}
			if !yield(line[:end]) {
				return
			}
			line = line[end:]
		}
	}
}

func (p part) decode(text []byte) (entry schema.AuditEntry, err error) {
	switch err := json.Unmarshal(text, &entry); {
	case entry.Version > Version:
		return entry, fmt.Errorf("%s: a line is of version %d, and this permit-rpc knows only %d", p.Name(), entry.Version, Version)
	case err != nil:
		return entry, fmt.Errorf("%s: the line %.50q: %w", p.Name(), text, err)
	case entry.Version < 1:
		return entry, fmt.Errorf(`%s: the line %.50q has no "v"`, p.Name(), text)
	}
	return entry, nil
}
