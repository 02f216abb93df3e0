package store

import (
	"strings"
	"testing"

	"permit-rpc/schema"
)

func TestAuditHidesSecretsInEveryField(t *testing.T) {
	w := newWorld(t)
	const secret = "PASSWORD=hunter2"
	verdict := &schema.JudgeVerdict{Reason: secret, Error: secret}
	entry := &schema.AuditEntry{Summary: secret + strings.Repeat(" é", 200_000), Reason: secret, Note: secret, Rule: secret, CallID: secret, Judge: verdict}
	s := w.open()
	w.must(s.Audit(entry))
	if line := w.read(s.Paths().Audit); strings.Contains(line+entry.Note, "hunter2") || len(line) > longestSummary+1000 || verdict.Reason != secret {
		t.Errorf("%d bytes: %.200s", len(line), line)
	}
	if entries, err := s.RecentAudit(1, nil); err != nil || entries[0].Project != w.root || entries[0].Time.IsZero() || !strings.HasSuffix(entries[0].Summary, "more bytes]") {
		t.Errorf("read back: %v", err)
	}
}

func TestAuditLeavesOutFileContentsButNeverCode(t *testing.T) {
	for line, want := range map[string]string{
		"cat > a <<'E' && ls\none\n$(two)\nE\npwd":                                          "cat > a <<'E' && ls\n[lines left out: 2]\nE\npwd",
		"tee a <<E\none\nE\ncat <<E >> b\ntwo\nE":                                           "tee a <<E\n[lines left out: 1]\nE\ncat <<E >> b\n[lines left out: 1]\nE",
		"apply_patch <<'E'\n*** Begin Patch\n*** Add File: a\n+private\n*** End Patch\nE\n": "apply_patch <<'E'\n*** Begin Patch\n*** Add File: a\n*** End Patch\nE\n",
		"cat > a <<E\n$(reboot)\nE":                                                         "",
		"cat <<E | sh\nreboot\nE":                                                           "",
		"tee a <<E | sh\nreboot\nE":                                                         "",
		"cat > >(sh) <<E\nreboot\nE":                                                        "",
		"eval \"$(tee a <<E\nreboot\nE\n)\"":                                                "",
		"python3 > a <<E\nprint(1)\nE":                                                      "",
		"cat > a <<E\nunclosed":                                                             "",
	} {
		if got := withoutFileContents(line); got != want && (want != "" || got != line) {
			t.Errorf("%q became %q", line, got)
		}
	}
}
