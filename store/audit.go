package store

import (
	"context"
	"fmt"
	"io"
	"iter"

	"permit-rpc/classify/redact"
	"permit-rpc/schema"
	"permit-rpc/store/internal/auditlog"
)

// What is longer is cut. A summary holds any command that is short enough to be analysed.
const (
	longestSummary = 256 << 10
	longestField   = 8 << 10
)

// Audit stamps the entry, hides its secrets in place, and appends it to the log.
func (s *Store) Audit(entry *schema.AuditEntry) error {
	entry.Version, entry.Project = auditlog.Version, s.root
	if entry.Time.IsZero() {
		entry.Time = s.now()
	}
	entry.Summary = loggable(withoutFileContents(entry.Summary), longestSummary)
	for _, field := range [...]*string{&entry.Session, &entry.CallID, &entry.Tool, &entry.Cwd, &entry.Rule, &entry.Reason, &entry.Note} {
		*field = loggable(*field, longestField)
	}
	if entry.Judge != nil {
		verdict := *entry.Judge // the judge's cache may share it
		verdict.Reason, verdict.Error = loggable(verdict.Reason, longestField), loggable(verdict.Error, longestField)
		entry.Judge = &verdict
	}
	return s.log.Append(entry)
}

func loggable(text string, longest int) string {
	head, omitted := redact.Clip(text, longest)
	if omitted == 0 {
		return head
	}
	return fmt.Sprintf("%s[… %d more bytes]", head, omitted)
}

// AuditEntries streams the log of all projects, oldest first, rotated files included.
// A line that is no entry, or a file that cannot be read, gives an error, and the stream goes on.
func (s *Store) AuditEntries() iter.Seq2[schema.AuditEntry, error] { return s.log.Entries() }

// OpenAudit returns the log's lines as they are stored, oldest first, and their size in bytes.
func (s *Store) OpenAudit() (lines io.ReadCloser, size int64, err error) { return s.log.Open() }

// RecentAudit returns the last count entries that keep accepts, oldest first; all of them if count is 0.
// The error is about what had to be skipped, and comes along with the rest.
func (s *Store) RecentAudit(count int, keep func(schema.AuditEntry) bool) ([]schema.AuditEntry, error) {
	return s.log.Recent(count, keep)
}

// FollowAudit shows what RecentAudit returns and then each new entry that keep accepts, until ctx ends or show fails.
func (s *Store) FollowAudit(ctx context.Context, count int, keep func(schema.AuditEntry) bool, show func(schema.AuditEntry) error) error {
	return s.log.Follow(ctx, count, keep, show)
}
