package judge

import (
	"fmt"
	"strings"
	"testing"

	"permit-rpc/decide/judge/judgetest"
	"permit-rpc/schema"
)

func TestSecretsAreNotSent(t *testing.T) {
	const secret = "hunter2hunter2"
	for _, provider := range judgetest.Providers() {
		b := newBench(t, provider, yes)
		command := "DB_PASSWORD=" + secret + " migrate '" + judgetest.Key + "'"
		call := shell(command)
		call.Goal = "log in with API_TOKEN=" + secret
		call.Input = map[string]any{
			"command": command, "env": map[string]any{"API_TOKEN": secret}, "argv": []any{"login", "--password", secret},
		}
		if got := b.Weigh(t.Context(), b.config, call); got.Outcome != schema.Allow {
			t.Errorf("%s: got %+v", provider, got)
		}
		if sent := b.server.Requests()[0]; strings.Contains(sent, secret) || strings.Contains(sent, judgetest.Key) || !strings.Contains(sent, "migrate") {
			t.Errorf("%s was sent %s", provider, sent)
		}
		if call.Input.(map[string]any)["command"] != command || call.Effects[0].Subject != command {
			t.Error("the caller's own copy was changed")
		}
	}
}

func TestNothingIsApprovedIfRedactionHidCode(t *testing.T) {
	b := newBench(t, "jev", yes)
	call := shell("deploy")
	call.Input = map[string]any{"command": "deploy", "token": "$(shred notes)"}
	if got := b.Weigh(t.Context(), b.config, call); got.Outcome != schema.Ask || got.Verdict != "allow" {
		t.Errorf("got %+v", got)
	}
	for _, command := range []string{`TOKEN="$(shred notes)" deploy`, "PASSWORD=a;shred${IFS}notes", `python -c 'token=shred("notes")'`} {
		got := b.run(command)
		if sent := b.server.Requests(); got.Outcome == schema.Allow && !strings.Contains(sent[len(sent)-1], "shred") {
			t.Errorf("%s was approved unseen", command)
		}
	}
}

func TestAFailureApprovesNothingIfRedactionHidCode(t *testing.T) {
	b := newBench(t, "jev", rejected)
	b.config.WhenItFails = schema.Allow
	call := shell("deploy")
	call.Input = map[string]any{"command": "deploy", "token": "$(shred notes)"}
	if got := b.Weigh(t.Context(), b.config, call); got.Outcome != schema.Ask {
		t.Errorf("got %+v", got)
	}
}

func TestLargeCallGoesToThePerson(t *testing.T) {
	b := newBench(t, "jev", yes)
	b.config.WhenItFails, b.config.WhenUnsure = schema.Allow, schema.Allow
	crowded := shell("touch {1..2000}")
	for i := range 2000 {
		crowded.Effects = append(crowded.Effects, schema.ExplainedEffect{Kind: "write", Subject: fmt.Sprint("/p/", i)})
	}
	for _, call := range []schema.JudgeCase{shell(strings.Repeat("x", maxCallBytes)), crowded} {
		if got := b.Weigh(t.Context(), b.config, call); got.Outcome != schema.Ask || !strings.Contains(got.Reason, "too large") {
			t.Errorf("got %+v", got)
		}
	}
	b.wantRequests(t, 0)

	b.run(strings.Repeat("> ", 8000) + "the-end")
	if !strings.Contains(b.server.Requests()[0], "the-end") {
		t.Error("a call under the limit was not sent whole")
	}
}

func TestKeyNeverShows(t *testing.T) {
	for _, provider := range judgetest.Providers() {
		b := newBench(t, provider, judgetest.Reply{Status: 403, Body: `{"error":"\u001b[2Jnot for ` + judgetest.Key + `"}`})
		if got := b.run("make").Error; !strings.HasSuffix(got, `answered 403: \x1b[2Jnot for [redacted]`) {
			t.Errorf("%s: got %q", provider, got)
		}
		b.key = "wrong"
		if got := b.Test(t.Context(), b.config).Error; strings.Contains(got, b.key) || !strings.Contains(got, "rejects the API key in") {
			t.Errorf("%s: got %q", provider, got)
		}
	}
}
