package auditlog

import (
	"bytes"
	"cmp"
	"slices"

	"permit-rpc/schema"
)

const block = 64 << 10

// Recent returns the last count entries that keep accepts, oldest first; all of them if count is 0.
// The error is the first about what had to be skipped.
func (l *Log) Recent(count int, keep func(schema.AuditEntry) bool) ([]schema.AuditEntry, error) {
	all, err := l.openParts()
	entries, skipped := all.recent(count, keep)
	all.Close()
	return entries, cmp.Or(err, skipped)
}

// recent reads backwards, a block at a time, so that its cost does not grow with the log.
func (all parts) recent(count int, keep func(schema.AuditEntry) bool) (newest []schema.AuditEntry, skipped error) {
	for _, one := range slices.Backward(all) {
		for to := one.size; to > 0 && (count == 0 || len(newest) < count); {
			from := one.lineStart(to - block)
			before := len(newest)
			for entry, err := range one.entries(from, to) {
				skipped = cmp.Or(skipped, err)
				if err == nil && (keep == nil || keep(entry)) {
					newest = append(newest, entry)
				}
			}
			slices.Reverse(newest[before:])
			to = from
		}
	}
	if count > 0 {
		newest = newest[:min(count, len(newest))]
	}
	slices.Reverse(newest)
	return newest, skipped
}

// lineStart returns the offset after the last line end before at.
func (p part) lineStart(at int64) int64 {
	var chunk [4096]byte
	for at > 0 {
		from := max(0, at-int64(len(chunk)))
		length, _ := p.ReadAt(chunk[:at-from], from) // reading the lines meets the same error
		if end := bytes.LastIndexByte(chunk[:length], '\n'); end >= 0 {
			return from + int64(end) + 1
		}
		at = from
	}
	return 0
}
