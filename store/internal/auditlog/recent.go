package auditlog

import (
	"bytes"
	"cmp"
	"context"
	"os"
	"slices"
	"time"

	"permit-rpc/schema"
)

const (
	block    = 64 << 10
	pollTime = 200 * time.Millisecond
)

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
				if skipped = cmp.Or(skipped, err); err == nil && (keep == nil || keep(entry)) {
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

// Follow shows the recent entries and then each new one, across rotations, until ctx ends or show fails.
func (l *Log) Follow(ctx context.Context, count int, keep func(schema.AuditEntry) bool, show func(schema.AuditEntry) error) error {
	seen, err := l.openParts()
	defer func() { seen.Close() }()
	if err != nil {
		return err
	}
	seen.wholeLinesOnly()
	entries, _ := seen.recent(count, keep)
	for _, entry := range entries {
		if err := show(entry); err != nil {
			return err
		}
	}
	for {
		select {
		case <-ctx.Done():
			return nil
		case <-time.After(pollTime):
		}
		now, _ := l.openParts() // what cannot be opened now may be the next time
		now.wholeLinesOnly()
		err := now.showSince(seen, keep, show)
		seen.Close()
		if seen = now; err != nil {
			return err
		}
	}
}

// wholeLinesOnly leaves a line that is still being written for the next look.
func (all parts) wholeLinesOnly() {
	for i, one := range all {
		all[i].size = one.lineStart(one.size)
	}
}

func (all parts) showSince(seen parts, keep func(schema.AuditEntry) bool, show func(schema.AuditEntry) error) error {
	for _, one := range all {
		for entry, err := range one.entries(seen.sizeOf(one), one.size) {
			if err != nil || keep != nil && !keep(entry) {
				continue
			}
			if err := show(entry); err != nil {
				return err
			}
		}
	}
	return nil
}

// sizeOf is how much of a file had been seen, under whatever name. One that has shrunk starts again.
func (all parts) sizeOf(file part) int64 {
	info, _ := file.Stat()
	for _, one := range all {
		if was, _ := one.Stat(); os.SameFile(info, was) && one.size <= file.size {
			return one.size
		}
	}
	return 0
}
