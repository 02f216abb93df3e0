package auditlog

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"permit-rpc/schema"
)

func newLog(path string, rotateAt int64) *Log {
	log := New(path, func(work func() error) error { return work() })
	log.rotateAt = rotateAt
	return log
}

func write(t *testing.T, log *Log, summaries ...string) {
	t.Helper()
	for _, summary := range summaries {
		if err := log.Append(&schema.AuditEntry{Version: Version, Summary: summary}); err != nil {
			t.Error(err)
		}
	}
}

func summaries(entries []schema.AuditEntry) (texts []string) {
	for _, entry := range entries {
		texts = append(texts, entry.Summary)
	}
	return texts
}

func numbers(from, to int) (texts []string) {
	for i := from; i < to; i++ {
		texts = append(texts, fmt.Sprint(i))
	}
	return texts
}

func TestALineHoldsEveryFieldAndNothingATerminalObeys(t *testing.T) {
	entry := schema.AuditEntry{Version: 1, Time: time.Unix(1, 5).UTC(), Judge: &schema.JudgeVerdict{Reason: "r"}, DurationMs: 0.125}
	fields := reflect.ValueOf(&entry).Elem()
	for i := range fields.NumField() {
		if field := fields.Field(i); field.Kind() == reflect.String {
			field.SetString(fmt.Sprint(i, "\"\\\n\x1b\x7f\u009b\u202e\U000e0041é😀"))
		} else if field.IsZero() {
			t.Fatalf("give %s a value", fields.Type().Field(i).Name)
		}
	}
	line := appendLine(nil, &entry)
	var got schema.AuditEntry
	if err := json.Unmarshal(line, &got); err != nil || !reflect.DeepEqual(got, entry) {
		t.Errorf("%s: %v", line, err)
	}
	if strings.ContainsAny(string(line[:len(line)-1]), "\n\x1b\x7f\u009b\u202e\U000e0041") {
		t.Errorf("%q", line)
	}
}

func TestRotationKeepsTheNewestLinesOfAllWritersInOrder(t *testing.T) {
	path := filepath.Join(t.TempDir(), "audit.jsonl")
	logs := []*Log{newLog(path, 100_000), newLog(path, 100_000)}
	for i, summary := range numbers(0, 6000) {
		write(t, logs[i%2], summary)
	}
	var streamed []schema.AuditEntry
	for entry, err := range logs[0].Entries() {
		if streamed = append(streamed, entry); err != nil {
			t.Fatal(err)
		}
	}
	files, _ := filepath.Glob(filepath.Join(filepath.Dir(path), "*"))
	if kept := len(streamed); len(files) != 1+oldFiles || kept < 2000 || kept > 4000 || !slices.Equal(summaries(streamed), numbers(6000-kept, 6000)) {
		t.Errorf("%d lines in %v", kept, files)
	}
	if recent, err := logs[0].Recent(1500, nil); err != nil || !slices.Equal(summaries(recent), numbers(4500, 6000)) {
		t.Errorf("%d recent lines, %v", len(recent), err)
	}
}

func TestATornLineCostsNoOtherAndADeletedLogComesBack(t *testing.T) {
	path := filepath.Join(t.TempDir(), "audit.jsonl")
	log := newLog(path, rotateAt)
	write(t, log, "gone")
	if err := errors.Join(os.Remove(path), os.WriteFile(path, []byte(`{"v":1,"summary":"to`), 0o600)); err != nil {
		t.Fatal(err)
	}
	write(t, log, "whole")
	content, _ := os.ReadFile(path)
	if entries, skipped := log.Recent(0, nil); !slices.Equal(summaries(entries), []string{"whole"}) || skipped == nil || strings.Count(string(content), "\n") != 2 {
		t.Errorf("%q, %v", content, skipped)
	}
}

func TestEntriesOnOneLineAreAllRead(t *testing.T) {
	path := filepath.Join(t.TempDir(), "audit.jsonl")
	if err := os.WriteFile(path, []byte("\ufeff"+`{"v":1,"summary":"a"}`+"\r"+`{"v":1,"summ{"v":1,"summary":"b"}`), 0o600); err != nil {
		t.Fatal(err)
	}
	if entries, skipped := newLog(path, rotateAt).Recent(0, nil); !slices.Equal(summaries(entries), []string{"a", "b"}) || skipped == nil {
		t.Errorf("%v, %v", summaries(entries), skipped)
	}
}

func TestFollowGoesOnAcrossARotation(t *testing.T) {
	log := newLog(filepath.Join(t.TempDir(), "audit.jsonl"), 1000)
	write(t, log, numbers(0, 3)...)
	ctx, stop := context.WithTimeout(t.Context(), time.Minute)
	defer stop()
	var shown []schema.AuditEntry
	err := log.Follow(ctx, 1, nil, func(entry schema.AuditEntry) error {
		switch shown = append(shown, entry); entry.Summary {
		case "2":
			write(t, log, numbers(3, 20)...)
		case "19":
			stop()
		}
		return nil
	})
	if err != nil || !slices.Equal(summaries(shown), numbers(2, 20)) {
		t.Errorf("%v, %v", summaries(shown), err)
	}
}
