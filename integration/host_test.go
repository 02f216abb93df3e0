package integration

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"permit-rpc/integration/harness"
	"permit-rpc/schema"
)

// expectVerdict holds a result to "allow by user" or the like.
func expectVerdict(t *testing.T, result schema.CheckResult, want string) {
	t.Helper()
	if got := fmt.Sprintf("%s by %s", result.Decision, result.By); got != want || result.Allowed != (result.Decision == schema.Allow) {
		t.Errorf("want %s, got %+v", want, result)
	}
}

func expectReply(t *testing.T, client *harness.Client, id int, want string) {
	t.Helper()
	expectVerdict(t, harness.Result[schema.CheckResult](client, id), want)
}

func sendCheck(client *harness.Client, command string) int {
	return client.Send("permission/check", harness.Bash(command))
}

func TestHostDrawsTheDialog(t *testing.T) {
	t.Parallel()
	client := harness.NewWorld(t).Serve("--ui", "client")
	sent := schema.CheckParams{
		Tool: "bash", Input: "go test ./...", Cwd: "src", Session: "s", CallID: "c", Description: "Run the tests",
		Risk: schema.High, Paths: []string{"main.go"}, Shell: "bash", Goal: "Fix the bug", Metadata: harness.Object{"turn": 3},
	}
	first := client.Send("permission/check", sent)
	ask := client.Expect("prompt/ask")
	prompt := harness.Decode[schema.Prompt](client, ask.Params)
	if prompt.Summary != "go test ./..." || prompt.Request.CallID != "c" || len(prompt.Reasons) == 0 || len(prompt.Offers) == 0 || ask.ID[0] != '"' {
		t.Fatalf("got %s with id %s", ask.Params, ask.ID)
	}

	sent.Input, sent.Paths = "go test ./api", nil
	second := client.Send("permission/check", sent)
	expectVerdict(t, client.Check("ls"), "allow by read-only") // an open prompt holds up no other call

	answer := schema.Answer{Decision: schema.Allow, Scope: schema.ScopeSession, Note: "go on"}
	for _, offer := range prompt.Offers {
		answer.Remember = append(answer.Remember, schema.Choice{Tool: offer.Tool, Level: offer.Suggested})
	}
	client.Respond(ask, answer)
	result := harness.Result[schema.CheckResult](client, first)
	expectVerdict(t, result, "allow by user")
	if result.Note != "go on" || len(result.Remembered) != len(prompt.Offers) {
		t.Errorf("got %+v", result)
	}
	expectReply(t, client, second, "allow by grant")
}

func TestBadAnswersDeny(t *testing.T) {
	t.Parallel()
	world := harness.NewWorld(t)
	world.Configure(`{"noUI": "allow"}`)
	client := world.Serve("--ui", "client")
	for _, answer := range []string{
		`"error":{"code":-32601,"message":"no such method"}`,
		`"error":"text"`,
		`"result":{"decision":"allow"},"error":{"code":1,"message":"both"}`,
		`"neither":true`,
		`"result":null`,
		`"result":"allow"`,
		`"result":{}`,
		`"result":{"decision":"ask"}`,
		`"result":{"Decision":"allow"}`,
		`"result":{"decision":"deny","decision":"allow"}`,
		`"result":{"decision":"deny"},"result":{"decision":"allow"}`,
		`"result":{"decision":"allow","scope":"all"}`,
		`"result":{"decision":"allow","scope":"global","remember":[{"tool":"bash","level":"rm"}]}`,
	} {
		id := sendCheck(client, "npm install")
		client.WriteLine(fmt.Sprintf(`{"jsonrpc":"2.0","id":%s,%s}`, client.Expect("prompt/ask").ID, answer))
		if result := harness.Result[schema.CheckResult](client, id); result.Allowed || result.Reason == "" {
			t.Errorf("%s: got %+v", answer, result)
		}
	}
	if listed := harness.Call[schema.ListGrantsResult](client, "grants/list", nil); len(listed.Grants) > 0 {
		t.Errorf("a bad answer left %v", listed.Grants)
	}
}

func TestCancellingClosesTheHostsPrompt(t *testing.T) {
	t.Parallel()
	client := harness.NewWorld(t).Serve("--ui", "client")
	shown := sendCheck(client, "npm install")
	ask := client.Expect("prompt/ask")
	queued, kept := sendCheck(client, "make"), sendCheck(client, "go build")

	client.Notify("$/cancelRequest", schema.CancelParams{ID: queued})
	expectReply(t, client, queued, "deny by cancelled")
	client.Notify("$/cancelRequest", schema.CancelParams{ID: shown})
	expectReply(t, client, shown, "deny by cancelled")
	if closed := client.Expect("$/cancelRequest"); string(closed.Params) != `{"id":`+string(ask.ID)+`}` {
		t.Errorf("got %s, want the id %s", closed.Params, ask.ID)
	}

	next := client.Expect("prompt/ask")
	client.Respond(ask, schema.Answer{Decision: schema.Allow}) // too late, and not for the next prompt either
	client.Respond(next, schema.Answer{Decision: schema.Deny})
	expectReply(t, client, kept, "deny by user")
}

func TestHostsPromptTimesOut(t *testing.T) {
	t.Parallel()
	world := harness.NewWorld(t)
	world.Configure(`{"prompt": {"timeoutMs": 20}}`)
	expectVerdict(t, world.Serve("--ui", "client").Check("npm install"), "deny by timeout")
}

func TestBatchWaitsForItsPrompt(t *testing.T) {
	t.Parallel()
	client := harness.NewWorld(t).Serve("--ui", "client")
	client.WriteLine("[" + checkRequest("1", `{"tool":"bash","input":"npm install"}`) + "," + checkRequest("2", listing) + "]")
	client.Respond(client.Expect("prompt/ask"), schema.Answer{Decision: schema.Allow})
	if reply := client.ReadLine(); gist(t, reply) != "[1:ok 2:ok]" || strings.Count(reply, `"allowed":true`) != 2 {
		t.Errorf("got %s", reply)
	}
}

func TestEndOfInputFailsOnlyUnansweredPrompts(t *testing.T) {
	t.Parallel()
	world := harness.NewWorld(t)
	world.Configure(`{"noUI": "allow"}`)
	client := world.Serve("--ui", "client")
	answered, open, queued := sendCheck(client, "npm install"), sendCheck(client, "make"), sendCheck(client, "go build")
	client.Respond(client.Expect("prompt/ask"), schema.Answer{Decision: schema.Allow})
	client.Stdin.Close()
	expectReply(t, client, answered, "allow by user")
	expectReply(t, client, open, "deny by cancelled")
	expectReply(t, client, queued, "deny by cancelled")
	if code := client.Wait(); code != 0 {
		t.Errorf("exit code %d", code)
	}
}

func TestRequestsTakeEffectInArrivalOrder(t *testing.T) {
	t.Parallel()
	steps := []string{
		request("1", "grants/add", `{"tool":"bash","level":"make","scope":"session"}`),
		checkRequest("2", `{"tool":"bash","input":"make"}`),
		request("3", "grants/forget", `{}`),
		checkRequest("4", `{"tool":"bash","input":"make"}`),
		request("5", "mode/set", `{}`),
		request("6", "mode/set", `{}`),
		checkRequest("7", `{"tool":"bash","input":"make"}`),
		checkRequest("8", `{"tool":"peek","input":{"file":"README.md"}}`),
		request("9", "tools/register", `{"name":"peek","readOnly":true,"pathFields":["file"]}`),
		checkRequest("10", `{"tool":"peek","input":{"file":".env"}}`),
	}
	want := []string{`"level":"make"`, `"by":"grant"`, `"removed":1`, `"by":"no-ui"`, `"accept-edits"`, `"auto"`, `"by":"mode"`, `"by":"no-ui"`, `"peek"`, `"by":"danger"`}
	var replies []harness.Message
	output := harness.NewWorld(t).Run("[" + strings.Join(steps, ",") + "]").Stdout
	if err := json.Unmarshal([]byte(output), &replies); err != nil || len(replies) != len(want) {
		t.Fatalf("got %s", output)
	}
	for i, reply := range replies {
		if !strings.Contains(string(reply.Result), want[i]) {
			t.Errorf("%s: got %s %v, want %s", steps[i], reply.Result, reply.Error, want[i])
		}
	}
}
