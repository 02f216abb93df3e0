package decide

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"strings"
	"testing"

	"permit-rpc/schema"
)

func TestWithNobodyToAskTheAnswerComesAtOnce(t *testing.T) {
	w := newWorld(t, "")
	result, wait := w.Check(w.call("npm install"))
	if wait != nil {
		t.Fatal("the call waits")
	}
	wantResult(t, result, "deny no-ui", "nobody could be asked", "permit-rpc grants add bash 'npm install' --scope project")
}

func TestNoUIByTool(t *testing.T) {
	w := newWorld(t, `"noUI": {"*": "allow", "bash": "deny", "mcp__*": "deny", "mcp__docs__*": "allow", "mcp__docs__drop": "deny"}`)
	for call, want := range map[string]string{
		"Write: x": "allow", "Bash: frobnicate": "deny", "mcp__mail__send: x": "deny", "mcp__docs__find: x": "allow", "mcp__docs__drop: x": "deny",
		"Write: ~/x": "deny", "Read: conf/.env": "deny", "AskUserQuestion: x": "deny",
	} {
		wantResult(t, w.check(call), want+" no-ui")
	}
}

func TestAnEditThatCannotApplyIsDeniedBeforeAnybodyIsAsked(t *testing.T) {
	w := newWorld(t, "")
	prompts := w.attend()
	edit := func(old string) schema.CheckParams {
		return schema.CheckParams{Tool: "Edit", Input: map[string]any{"file_path": "README.md", "old_string": old, "new_string": "new"}}
	}
	wantResult(t, receive(t, w.start(t.Context(), edit("absent"))), "deny edit-check", "README.md")

	first, second := w.start(t.Context(), edit("text")), w.start(t.Context(), edit("text"))
	shown := receive(t, prompts)
	if diff := shown.Prompt().Diff; !strings.Contains(diff, "-text\n+new") {
		t.Errorf("the diff is %q", diff)
	}
	w.write("project/README.md", "new\n")
	shown.say(yes)
	wantResult(t, receive(t, first), "allow user")
	wantResult(t, receive(t, second), "deny edit-check")
}

func TestPromptsComeOneAtATimeInArrivalOrderWhateverTheirSession(t *testing.T) {
	w := newWorld(t, "")
	prompts := w.attend()
	var results []<-chan schema.CheckResult
	for i := range 20 {
		results = append(results, w.start(t.Context(), schema.CheckParams{Tool: fmt.Sprint("tool", i), Session: fmt.Sprint("agent", i%3)}))
	}
	wantResult(t, w.check("Read: README.md"), "allow allow-list")
	for i, result := range results {
		shown := receive(t, prompts)
		for shown.Prompt().Waiting != len(results)-1-i {
			receive(t, shown.Changed())
		}
		if got := shown.Prompt().Request.Tool; got != fmt.Sprint("tool", i) || len(prompts) > 0 {
			t.Fatalf("prompt %d is for %s, with %d more open", i, got, len(prompts))
		}
		shown.say(yes)
		wantResult(t, receive(t, result), "allow user")
	}
}

func TestWaitingCallsAreDecidedAgainAfterAGrant(t *testing.T) {
	w := newWorld(t, "")
	prompts := w.attend()
	first, other, covered := w.begin("Write: src/a"), w.begin("Write: data/a"), w.begin("Write: src/b")
	receive(t, prompts).always()
	if got := receive(t, first).Remembered; !reflect.DeepEqual(got, []schema.Grant{{Tool: "edit", Level: w.root + "/src", Scope: "session"}}) {
		t.Errorf("remembered %v", got)
	}
	wantResult(t, receive(t, covered), "allow grant")
	receive(t, prompts)
	w.grant("edit", "data")
	wantResult(t, receive(t, other), "allow grant")
}

func TestChangingTheModeDecidesTheOpenCallAgain(t *testing.T) {
	w := newWorld(t, "")
	prompts := w.attend()
	result := w.begin("file_delete: README.md")
	shown := receive(t, prompts)
	shown.CycleMode()
	for shown.Prompt().Mode != schema.AcceptEdits {
		receive(t, shown.Changed())
	}
	shown.CycleMode()
	wantResult(t, receive(t, result), "allow mode")
	if mode, _ := w.SetMode("", ""); mode != schema.Manual {
		t.Errorf("after auto comes %s", mode)
	}
}

func TestADenyRuleAddedWhileThePromptIsOpenBeatsTheYes(t *testing.T) {
	w := newWorld(t, "")
	prompts := w.attend()
	result := w.begin("Write: x")
	shown := receive(t, prompts)
	w.configure(`"rules": [{"action": "deny", "tool": "edit"}]`)
	shown.say(yes)
	wantResult(t, receive(t, result), "deny rule")
}

func TestAYesDoesNotCoverWhatTheCallHasComeToReach(t *testing.T) {
	for target, want := range map[string]string{
		"home/notes.txt": "deny cancelled", "project/conf/.env": "deny cancelled", "project/.git/config": "deny cancelled",
		"project/README.md": "allow user",
	} {
		w := newWorld(t, "")
		prompts := w.attend()
		result := w.begin("echo x > out; rm -rf src; cat ~/other/file.txt")
		shown := receive(t, prompts)
		w.link(target, "project/out")
		shown.say(yes)
		wantResult(t, receive(t, result), want)
	}
}

func TestATimeoutIsReportedAsOneAndStartsWhenThePromptIsSeen(t *testing.T) {
	w := newWorld(t, `"prompt": {"timeoutMs": 1}`)
	prompts := w.attend()
	seen, unseen := w.begin("Write: a"), w.begin("Write: b")
	receive(t, prompts).Shown()
	wantResult(t, receive(t, seen), "deny timeout", "has not refused")
	receive(t, prompts).say(yes)
	wantResult(t, receive(t, unseen), "allow user")
}

func TestCancellingClosesThePromptAndLetsTheNextThrough(t *testing.T) {
	w := newWorld(t, "")
	prompts := w.attend()
	openCtx, cancelOpen := context.WithCancel(t.Context())
	queuedCtx, cancelQueued := context.WithCancel(t.Context())
	open, queued, last := w.start(openCtx, w.call("Write: a")), w.start(queuedCtx, w.call("Write: b")), w.begin("Write: c")
	receive(t, prompts)
	cancelQueued()
	wantResult(t, receive(t, queued), "deny cancelled")
	cancelOpen()
	wantResult(t, receive(t, open), "deny cancelled")
	receive(t, prompts).say(no)
	wantResult(t, receive(t, last), "deny user")
}

func TestTheQueueIsBounded(t *testing.T) {
	w := newWorld(t, "")
	w.attend()
	ctx, cancel := context.WithCancel(t.Context())
	var results []<-chan schema.CheckResult
	for range maxWaiting {
		results = append(results, w.start(ctx, w.call("Write: a")))
	}
	wantResult(t, w.check("Write: a"), "deny limit")
	cancel()
	for _, result := range results {
		wantResult(t, receive(t, result), "deny cancelled")
	}
}

func TestAnswers(t *testing.T) {
	w := newWorld(t, `"notes": "message"`)
	prompts := w.attend()
	for _, c := range []struct {
		reply reply
		want  string
	}{
		{reply{answer: schema.Answer{Decision: schema.Deny, Note: "use the generator"}}, "deny user"},
		{reply{answer: schema.Answer{Decision: schema.Allow, Note: "just once"}}, "allow user"},
		{reply{answer: schema.Answer{Decision: schema.Allow, Interrupted: true}}, "deny user"},
		{reply{answer: schema.Answer{Decision: schema.Allow, Remember: []schema.Choice{{Tool: "edit", Level: "/"}}}}, "deny cancelled"},
		{reply{answer: schema.Answer{Decision: schema.Allow, Remember: []schema.Choice{{Tool: "delete", Level: w.root}}}}, "deny cancelled"},
		{reply{answer: schema.Answer{Decision: schema.Deny, Remember: []schema.Choice{{Tool: "edit", Level: w.root}}}}, "deny user"},
		{reply{answer: schema.Answer{Decision: schema.Allow, Scope: "all"}}, "deny cancelled"},
		{reply{answer: schema.Answer{Decision: schema.Ask}}, "deny cancelled"},
		{reply{answer: yes, err: errors.New("the host broke")}, "deny cancelled"},
		{reply{err: ErrNobodyToAsk}, "deny no-ui"},
	} {
		results := w.begin("Write: a")
		receive(t, prompts).replies <- c.reply
		got, said := receive(t, results), c.reply.answer
		wantResult(t, got, c.want)
		if got.Note != said.Note || (got.NoteAs == "message") != (said.Note != "") || got.Interrupted != said.Interrupted || got.Remembered != nil {
			t.Errorf("%+v gave %+v", said, got)
		}
	}
}

func TestThePromptMarksWhatNeedsApproval(t *testing.T) {
	w := newWorld(t, "")
	prompts := w.attend()
	const line = "echo 日本 && rm -rf src && ls && cat escape/notes.txt"
	result := w.begin(line)
	shown := receive(t, prompts)
	prompt := shown.Prompt()
	var marked []string
	for _, span := range prompt.Highlights {
		marked = append(marked, string([]rune(line)[span.Start:span.End]))
	}
	wantLinks := []schema.Link{{Path: w.root + "/escape/notes.txt", Target: w.home + "/notes.txt"}}
	if strings.Join(marked, "|") != "rm -rf src|cat escape/notes.txt" || !prompt.Confirm || prompt.Summary != line ||
		!reflect.DeepEqual(prompt.Links, wantLinks) || len(prompt.Reasons) != 2 || len(prompt.Offers) != 2 {
		t.Errorf("marked %q in %+v", marked, prompt)
	}
	shown.say(no)
	receive(t, result)
}

func TestEachDecisionIsLoggedAndAnnouncedBeforeItIsReturned(t *testing.T) {
	w := newWorld(t, `"rules": [{"action": "deny", "tool": "edit"}]`)
	var announced []schema.AuditEntry
	w.OnDecided(func(entry schema.AuditEntry) { announced = append(announced, entry) })
	w.explain("Write: a")
	w.Check(schema.CheckParams{Tool: "Write", Input: map[string]any{"file_path": "a", "content": "private"}, Session: "s", CallID: "c"})
	logged := w.logged()
	if len(logged) != 1 || len(announced) != 1 {
		t.Fatalf("logged %v, announced %v", logged, announced)
	}
	for _, e := range []schema.AuditEntry{logged[0], announced[0]} {
		got := fmt.Sprintln(e.Version, e.Project, e.Session, e.CallID, e.Tool, e.Summary, e.Mode, e.Decision, e.By, e.Risk, e.Rule)
		if want := fmt.Sprintln(1, w.root, "s c Write a manual deny rule medium", w.stateDir+"/config.json:1"); got != want {
			t.Errorf("got %swant %s", got, want)
		}
	}
}

type panicking struct{ early bool }

func (p panicking) Reachable() bool {
	if p.early {
		panic("in Reachable")
	}
	return true
}

func (panicking) Ask(context.Context, Question) (schema.Answer, error) { panic("in Ask") }

func TestAPanicNeverAllowsAndServingGoesOn(t *testing.T) {
	w := newWorld(t, `"noUI": "allow"`)
	w.OnDecided(func(schema.AuditEntry) { panic("in the listener") })
	for _, p := range []panicking{{early: true}, {}, {}} {
		w.SetPrompter(p)
		if got := w.check("Write: a"); got.Allowed || !strings.Contains(got.Reason, "internal error") {
			t.Errorf("got %+v", got)
		}
	}
	w.SetPrompter(nil)
	w.compiled.Load().classifier = nil
	w.expect("Read: README.md", "ask")
	wantResult(t, w.check("Read: README.md"), "deny no-ui", "internal error")
	if got := len(w.logged()); got != 4 {
		t.Errorf("%d decisions were logged", got)
	}
}
