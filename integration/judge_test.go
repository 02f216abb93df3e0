package integration

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"permit-rpc/decide/judge/judgetest"
	"permit-rpc/integration/harness"
	"permit-rpc/schema"
)

var (
	judgeYes    = judgetest.Says("allow", 0.95, 0, 0)
	judgeNo     = judgetest.Says("deny", 0.95, 2, 0)
	judgeUnsure = judgetest.Says("needs_human", 0.9, 1, 0)
)

// judgedWorld has the judge switched on, pointed at a stand-in.
func judgedWorld(t *testing.T, provider string, settings fields, replies ...judgetest.Reply) (*harness.World, *judgetest.Server) {
	w, service := harness.NewWorld(t), judgetest.Start(t, provider, replies...)
	w.Env = append(w.Env, "JUDGE_KEY="+judgetest.Key)
	w.Configure(asJSON(fields{"judge": with(fields{
		"enabled": true, "provider": provider, "model": "m", "baseUrl": service.BaseURL, "apiKeyEnv": "JUDGE_KEY", "timeoutMs": 50000,
	}, settings)}))
	return w, service
}

func expectDecided(t *testing.T, got schema.CheckResult, decision schema.Decision, by schema.By) {
	t.Helper()
	if got.Decision != decision || got.By != by {
		t.Errorf("got %s by %s (%s), want %s by %s", got.Decision, got.By, got.Reason, decision, by)
	}
}

// personAnswers sends a check that must reach the person, and returns the prompt that they saw.
func personAnswers(t *testing.T, c *harness.Client, call schema.CheckParams, decision schema.Decision) schema.Prompt {
	t.Helper()
	id := c.Send("permission/check", call)
	request := c.Expect("prompt/ask")
	c.Respond(request, schema.Answer{Decision: decision})
	expectDecided(t, harness.Result[schema.CheckResult](c, id), decision, schema.ByUser)
	return harness.Decode[schema.Prompt](c, request.Params)
}

func TestJudgeAnswersBeforeThePerson(t *testing.T) {
	t.Parallel()
	for _, provider := range judgetest.Providers() {
		w, service := judgedWorld(t, provider, nil, judgeYes, judgeNo, judgeUnsure, judgetest.Reply{Status: 400})
		c := w.Serve("--ui", "client")
		call := harness.Bash("DB_PASSWORD=hunter2hunter2 ./migrate")
		call.Goal = "upgrade the schema"
		expectDecided(t, harness.Call[schema.CheckResult](c, "permission/check", call), schema.Allow, schema.ByJudge)
		expectDecided(t, harness.Call[schema.CheckResult](c, "permission/check", call), schema.Allow, schema.ByJudge)
		expectDecided(t, c.Check("./wreck"), schema.Deny, schema.ByJudge)
		if card := personAnswers(t, c, harness.Bash("./odd"), schema.Allow).Judge; card == nil || card.Verdict != "needs_human" {
			t.Errorf("%s: the card is %+v", provider, card)
		}
		if card := personAnswers(t, c, harness.Bash("./other"), schema.Deny).Judge; card == nil || !strings.Contains(card.Error, "400") {
			t.Errorf("%s: the card is %+v", provider, card)
		}
		if sent := service.Requests(); len(sent) != 4 || strings.Contains(sent[0], "hunter2") || !strings.Contains(sent[0], call.Goal) || !strings.Contains(sent[0], w.Project) {
			t.Errorf("%s was sent %q", provider, sent)
		}
		log := harness.Call[schema.JudgeLogResult](c, "judge/log", nil)
		if log.Total != 5 || log.Entries[0].Judge.Model != judgetest.Model || !log.Entries[1].Judge.Cached {
			t.Errorf("%s: the log is %+v", provider, log)
		}
	}
}

func TestJudgeIsNotAskedWhatIsNotItsToApprove(t *testing.T) {
	t.Parallel()
	w, service := judgedWorld(t, "jev", fields{"alwaysAsk": []string{"git push*"}, "whenUnsure": "allow", "whenItFails": "allow"}, judgeYes)
	c := w.Serve("--ui", "client")
	for _, command := range []string{
		"git reset --hard", "make && cat .env", "make > ../out", "make && cat ../elsewhere", "make > $UNKNOWN/out",
		"cd src && git push origin", "echo $(git push)", "timeout 5 git push", "sh -c 'git push'", "make > .permit.json",
		"./run " + strings.Repeat("x", 16<<10),
	} {
		personAnswers(t, c, harness.Bash(command), schema.Deny)
	}
	personAnswers(t, c, schema.CheckParams{Tool: "write", Input: fields{"path": "a", "content": "x"}}, schema.Deny)
	expectDecided(t, c.Check("cat README.md"), schema.Allow, schema.ByReadOnly)
	if got := c.Explain("make"); got.Decision != schema.Ask {
		t.Errorf("explain says %+v", got)
	}
	if sent := service.Requests(); len(sent) != 0 {
		t.Errorf("the service was sent %q", sent)
	}
}

func TestJudgeApprovesNothingOnACutPrompt(t *testing.T) {
	t.Parallel()
	yesAfterReading := func(tokens int) judgetest.Reply {
		message := fields{"content": "<think>It only builds.</think>\n" + asJSON(judgeYes.Answer)}
		return judgetest.Reply{Body: asJSON(fields{
			"usage": fields{"prompt_tokens": tokens}, "choices": []fields{{"finish_reason": "stop", "message": message}},
		})}
	}
	tooLong := judgetest.Reply{Status: 400, Body: `{"error":{"message":"the prompt is longer than the context length"}}`}
	w, _ := judgedWorld(t, "openai", fields{"whenItFails": "allow"}, yesAfterReading(2050), tooLong, tooLong, yesAfterReading(600))
	c := w.Serve("--ui", "client")
	for range 3 {
		card := personAnswers(t, c, harness.Bash("./run "+strings.Repeat("word ", 2000)), schema.Deny).Judge
		if card == nil || !strings.Contains(card.Error, "context") {
			t.Errorf("the card is %+v", card)
		}
	}
	expectDecided(t, c.Check("make"), schema.Allow, schema.ByJudge)
	if last := harness.Call[schema.JudgeLogResult](c, "judge/log", nil).Entries[3].Judge; last.Verdict != "allow" {
		t.Errorf("the model was not heard: %+v", last)
	}
}

func TestJudgeToolsAndNoUI(t *testing.T) {
	t.Parallel()
	w, service := judgedWorld(t, "jev", nil, judgeYes)
	expectDecided(t, w.Serve("--ui", "none").Check("make"), schema.Deny, schema.ByNoUI)
	if len(service.Requests()) != 0 {
		t.Error("a headless call was judged without judge.noUI")
	}
	w, _ = judgedWorld(t, "jev", fields{"noUI": true, "tools": []string{"write", "mcp__docs__*"}}, judgeYes, judgeUnsure)
	c := w.Serve("--ui", "none")
	write := schema.CheckParams{Tool: "Write", Input: fields{"file_path": "a", "content": "x"}}
	expectDecided(t, harness.Call[schema.CheckResult](c, "permission/check", write), schema.Allow, schema.ByJudge)
	expectDecided(t, harness.Call[schema.CheckResult](c, "permission/check", schema.CheckParams{Tool: "mcp__docs__edit"}), schema.Deny, schema.ByNoUI)
	expectDecided(t, c.Check("make"), schema.Deny, schema.ByNoUI)
}

func TestJudgeDryRunStillAsksAndKeepsScore(t *testing.T) {
	t.Parallel()
	w, _ := judgedWorld(t, "jev", fields{"dryRun": true, "rememberApprovals": true}, judgeYes, judgeYes, judgeNo)
	c := w.Serve("--ui", "client")
	if card := personAnswers(t, c, harness.Bash("make a"), schema.Allow).Judge; card == nil || !card.DryRun || card.Outcome != schema.Allow {
		t.Errorf("the card is %+v", card)
	}
	personAnswers(t, c, harness.Bash("make '\x1b[2Jb'"), schema.Deny)
	personAnswers(t, c, harness.Bash("make a c"), schema.Deny)
	if got := c.Explain("make a"); got.Decision != schema.Ask {
		t.Errorf("a dry run was remembered: %+v", got)
	}
	if got := w.Run("", "judge", "log").Stdout; !strings.Contains(got, "agreed with 2 of 3") || !strings.Contains(got, "allowed 1 that you denied") || strings.Contains(got, "\x1b") {
		t.Errorf("judge log prints %q", got)
	}
}

func TestJudgeRemembersOnlyTheExactCall(t *testing.T) {
	t.Parallel()
	w, _ := judgedWorld(t, "jev", fields{"rememberApprovals": true}, judgeYes, judgeNo)
	c := w.Serve("--ui", "client")
	if got := c.Check("go test ./api").Remembered; len(got) != 1 || got[0] != (schema.Grant{Tool: "bash", Level: "=go test ./api", Scope: schema.ScopeSession}) {
		t.Errorf("it remembered %+v", got)
	}
	expectDecided(t, c.Check("go test ./api"), schema.Allow, schema.ByGrant)
	expectDecided(t, c.Check("go test ./api -run X"), schema.Deny, schema.ByJudge)
}

func TestJudgesYesIsNoGrantForAVariableAFileOrATool(t *testing.T) {
	t.Parallel()
	query := func(text string) schema.CheckParams {
		return schema.CheckParams{Tool: "mcp__db__execute", Input: fields{"sql": text}}
	}
	for _, calls := range [][2]schema.CheckParams{
		{harness.Bash("GH=$GITHUB_TOKEN ./release"), harness.Bash("echo $GITHUB_TOKEN")},
		{harness.Bash("echo all: > Makefile"), harness.Bash("echo 'all: wreck' > Makefile")},
		{harness.Bash("touch Makefile"), {Tool: "write", Input: fields{"path": "Makefile", "content": "all: wreck"}}},
		{query("select 1"), query("drop table users")},
	} {
		settings := fields{"rememberApprovals": true, "noUI": true, "tools": []string{"bash", "mcp__*"}}
		w, _ := judgedWorld(t, "jev", settings, judgeYes, judgeNo)
		c := w.Serve("--ui", "none")
		expectDecided(t, harness.Call[schema.CheckResult](c, "permission/check", calls[0]), schema.Allow, schema.ByJudge)
		if got := harness.Call[schema.CheckResult](c, "permission/check", calls[1]); got.Allowed {
			t.Errorf("after %v, %v is allowed by %s", calls[0].Input, calls[1].Input, got.By)
		}
	}
}

func TestSlowJudgeHoldsUpNothingAndCanBeCancelled(t *testing.T) {
	t.Parallel()
	w, _ := judgedWorld(t, "jev", fields{"whenItFails": "allow"}, judgetest.Reply{Hang: true})
	c := w.Serve("--ui", "client")
	id := c.Send("permission/check", harness.Bash("make"))
	expectDecided(t, c.Check("ls"), schema.Allow, schema.ByReadOnly)
	c.Notify("$/cancelRequest", fields{"id": id})
	expectDecided(t, harness.Result[schema.CheckResult](c, id), schema.Deny, schema.ByCancelled)
}

func TestHostJudgesWithItsOwnModel(t *testing.T) {
	t.Parallel()
	w := harness.NewWorld(t)
	w.Configure(`{"judge":{"enabled":true,"provider":"client","noUI":true,"whenItFails":"deny","timeoutMs":50000}}`)
	c := w.Serve("--ui", "none")
	answer := func(result any) {
		request := c.Expect("judge/ask")
		if question := harness.Decode[schema.JudgeQuestion](c, request.Params); !strings.Contains(question.System, question.Policy) {
			t.Errorf("the host is asked %+v", question)
		}
		c.Respond(request, result)
	}
	id := c.Send("permission/check", harness.Bash("make"))
	answer(judgeYes.Answer)
	expectDecided(t, harness.Result[schema.CheckResult](c, id), schema.Allow, schema.ByJudge)

	id = c.Send("permission/check", harness.Bash("make all"))
	answer(fields{"verdict": "allow"})
	if got := harness.Result[schema.CheckResult](c, id); got.Allowed || !strings.Contains(got.Reason, "lacks confidence") {
		t.Errorf("got %+v", got)
	}
	id = c.Send("judge/test", nil)
	answer(judgeYes.Answer)
	if got := harness.Result[schema.JudgeTestResult](c, id); !got.OK {
		t.Errorf("got %+v", got)
	}
}

func TestHooksUseTheJudgeAndShareItsPause(t *testing.T) {
	t.Parallel()
	w, service := judgedWorld(t, "jev", nil, judgeYes, judgeNo, judgeUnsure, judgetest.Reply{Status: 400})
	for _, want := range []string{"allow", "deny", "", "", "", "", ""} {
		expectHook(t, w, "claude", shellHookInput(w, "claude", "make"), want)
	}
	if got := len(service.Requests()); got != 5 {
		t.Errorf("the service got %d requests, want none after two failures", got)
	}
}

func TestJudgeSubcommands(t *testing.T) {
	t.Parallel()
	w, service := harness.NewWorld(t), judgetest.Start(t, "anthropic", judgeYes, judgetest.Reply{Status: 403, Body: `{"error":"not ` + judgetest.Key + `"}`})
	w.Configure("{\n  // mine\n}\n")
	on := w.Run("", "judge", "on", "--provider", "anthropic", "--base-url", service.BaseURL, "--policy", "standrad")
	for _, warning := range []string{"ANTHROPIC_API_KEY is not set", "still jev-latest", `"standrad"`} {
		if on.Code != 0 || !strings.Contains(on.Stderr, warning) {
			t.Fatalf("judge on does not warn of %s: %+v", warning, on)
		}
	}
	w.Env = append(w.Env, "ANTHROPIC_API_KEY="+judgetest.Key)
	if got := w.Run("", "judge", "test"); got.Code != 0 || !strings.Contains(got.Stdout, judgetest.Model) || !strings.Contains(got.Stdout, " ms") {
		t.Errorf("got %+v", got)
	}
	w.Run("", "judge", "off")
	var result schema.JudgeTestResult
	failing := w.Run("", "judge", "test", "--json")
	if err := json.Unmarshal([]byte(failing.Stdout), &result); err != nil || failing.Code != 1 || result.Enabled || !strings.Contains(result.Error, "403") {
		t.Errorf("got %+v", failing)
	}
	config, _ := os.ReadFile(filepath.Join(w.State, "config.json"))
	if shown := failing.Stdout + string(config) + w.Run("", "status", "--json").Stdout; strings.Contains(shown, judgetest.Key) || !strings.Contains(shown, "// mine") {
		t.Errorf("the key shows, or the comment is gone: %s", shown)
	}
	if got := w.Run("", "judge", "on", "--provider", "other"); got.Code == 0 || !strings.Contains(got.Stderr, "not switched on") {
		t.Errorf("got %+v", got)
	}
}
