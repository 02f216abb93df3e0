package disk

import (
	"os"
	"path/filepath"
	"testing"
	"time"
)

// A file system with fine stamps hides the case, so the test gives the cache the stamp that a coarse one would have kept.
func TestAWriteThatKeepsTheStampIsSeenUntilATickHasPassed(t *testing.T) {
	path := filepath.Join(t.TempDir(), "f")
	cache := NewCached(Source{Path: path, Limit: 1}, func(content []byte, _ error) string { return string(content) })
	writeInSameTick := func(content string) {
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		cache.stamp = stampOf(path)
	}
	writeInSameTick("one")
	cache.Get()
	writeInSameTick("two")
	if got := cache.Get(); got != "two" {
		t.Errorf("got %q", got)
	}
	cache.seen = time.Now().Add(-time.Minute)
	cache.Get()
	writeInSameTick("six")
	if got := cache.Get(); got != "two" {
		t.Errorf("a settled file was read again: %q", got)
	}
}
