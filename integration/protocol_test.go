package integration

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"net/textproto"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"permit-rpc/integration/harness"
	"permit-rpc/schema"
)

// gist shortens a reply to ID:ok or ID:CODE, and a batch's to a sorted list of those.
func gist(t *testing.T, reply string) string {
	t.Helper()
	var batch []json.RawMessage
	if json.Unmarshal([]byte(reply), &batch) == nil {
		var members []string
		for _, member := range batch {
			members = append(members, gist(t, string(member)))
		}
		slices.Sort(members)
		return fmt.Sprint(members)
	}
	var message struct {
		harness.Message
		Version string `json:"jsonrpc"`
	}
	if err := json.Unmarshal([]byte(reply), &message); err != nil || message.Version != "2.0" || (message.Result == nil) == (message.Error == nil) {
		t.Fatalf("not a JSON-RPC 2.0 response: %.200s", reply)
	}
	if message.Error != nil {
		return fmt.Sprintf("%s:%d", message.ID, message.Error.Code)
	}
	return string(message.ID) + ":ok"
}

func request(id, method, params string) string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","id":%s,"method":%q,"params":%s}`, id, method, params)
}

func checkRequest(id, params string) string { return request(id, "permission/check", params) }

const listing = `{"tool":"bash","input":"ls"}`

// One server takes every line, and after each it must answer a good request next.
func TestReplies(t *testing.T) {
	t.Parallel()
	client := harness.NewWorld(t).Serve()
	for _, c := range []struct{ name, line, want string }{
		// The examples in section 7 of the JSON-RPC 2.0 specification, with our methods for its working ones.
		{"notification", `{"jsonrpc": "2.0", "method": "update", "params": [1,2,3,4,5]}`, ""},
		{"bare notification", `{"jsonrpc": "2.0", "method": "foobar"}`, ""},
		{"unknown method", `{"jsonrpc": "2.0", "method": "foobar", "id": "1"}`, `"1":-32601`},
		{"invalid JSON", `{"jsonrpc": "2.0", "method": "foobar, "params": "bar", "baz]`, "null:-32700"},
		{"invalid request", `{"jsonrpc": "2.0", "method": 1, "params": "bar"}`, "null:-32600"},
		{"batch of invalid JSON", `[{"jsonrpc": "2.0", "method": "sum", "params": [1,2,4], "id": "1"}, {"jsonrpc": "2.0", "method"]`, "null:-32700"},
		{"empty batch", `[]`, "null:-32600"},
		{"invalid batch of one", `[1]`, "[null:-32600]"},
		{"invalid batch", `[1,2,3]`, "[null:-32600 null:-32600 null:-32600]"},
		{"mixed batch", `[` + checkRequest(`"1"`, listing) + `, {"jsonrpc": "2.0", "method": "notify_hello", "params": [7]}, ` +
			request(`"2"`, "grants/list", "{}") + `, {"foo": "boo"}, {"jsonrpc": "2.0", "method": "foo.get", "params": {"name": "myself"}, "id": "5"},` +
			`{"jsonrpc": "2.0", "method": "grants/list", "id": "9"}]`, `["1":ok "2":ok "5":-32601 "9":ok null:-32600]`},
		{"batch of notifications", `[{"jsonrpc": "2.0", "method": "notify_sum", "params": [1,2,4]}, {"jsonrpc": "2.0", "method": "input/typing"}]`, ""},

		{"zero id", checkRequest("0", listing), "0:ok"},
		{"negative id", checkRequest("-1", listing), "-1:ok"},
		{"fractional id", checkRequest("1.50", listing), "1.50:ok"},
		{"huge id", checkRequest("123456789012345678901234567890", listing), "123456789012345678901234567890:ok"},
		{"null id", checkRequest("null", listing), "null:ok"},
		{"empty id", checkRequest(`""`, listing), `"":ok`},
		{"id like the server's", checkRequest(`"permit-1"`, listing), `"permit-1":ok`},
		{"boolean id", checkRequest("true", listing), "null:-32600"},
		{"object id", checkRequest("{}", listing), "null:-32600"},
		{"two ids", `{"jsonrpc":"2.0","id":1,"id":2,"method":"grants/list"}`, "null:-32600"},

		{"blank line", " \t\r", ""},
		{"CRLF", checkRequest("1", listing) + "\r", "1:ok"},
		{"cut short", `{"jsonrpc":"2.0","id":1,"method":"permission/che`, "null:-32700"},
		{"two on a line", checkRequest("1", listing) + checkRequest("2", listing), "null:-32700"},
		{"null", `null`, "null:-32600"},
		{"empty object", `{}`, "null:-32600"},
		{"no version", `{"id":1,"method":"grants/list"}`, "1:-32600"},
		{"old version", `{"jsonrpc":"1.0","id":1,"method":"grants/list"}`, "1:-32600"},
		{"key in another case", `{"jsonrpc":"2.0","id":1,"Method":"grants/list"}`, "1:-32600"},
		{"two methods", `{"jsonrpc":"2.0","id":1,"method":"grants/list","method":"mode/set"}`, "1:-32600"},
		{"scalar params", checkRequest("1", `"ls"`), "1:-32600"},
		{"positional params", checkRequest("1", `["bash","ls"]`), "1:-32602"},
		{"duplicate key", checkRequest("1", `{"tool":"bash","input":{"command":"rm x","command":"ls"}}`), "1:-32602"},
		{"invalid UTF-8", checkRequest("1", "{\"tool\":\"bash\",\"input\":\"ls \xff\"}"), "null:-32700"},
		{"lone surrogate", checkRequest("1", `{"tool":"bash","input":"ls \ud800"}`), "1:-32602"},
		{"response to nothing", `{"jsonrpc":"2.0","id":1,"result":{"decision":"allow"}}`, ""},
		{"error without an id", `{"jsonrpc":"2.0","id":null,"error":{"code":-32700,"message":"no"}}`, ""},
		{"cancelling nothing", `{"jsonrpc":"2.0","method":"$/cancelRequest","params":{"id":404}}`, ""},
	} {
		client.WriteLine(c.line)
		client.WriteLine(checkRequest(`"next"`, listing))
		for _, want := range slices.DeleteFunc([]string{c.want, `"next":ok`}, func(s string) bool { return s == "" }) {
			if reply := client.ReadLine(); gist(t, reply) != want {
				t.Fatalf("%s: got %s, want %s", c.name, reply, want)
			}
		}
	}
}

func TestInvalidParamsNameTheField(t *testing.T) {
	t.Parallel()
	client := harness.NewWorld(t).Serve()
	for _, c := range []struct{ method, params, want string }{
		{"permission/check", `{}`, "tool: is required"},
		{"permission/check", `{"tool":"bash","Input":"ls"}`, "Input: is not a known field"},
		{"permission/explain", `{"tool":"bash","risk":"none"}`, "risk: value must be one of"},
		{"grants/add", `{"tool":"bash","level":"go","scope":"all"}`, "scope: value must be one of"},
		{"mode/set", `{"mode":"fast"}`, "mode: value must be one of"},
		{"tools/register", `{"name":"bash","readOnly":true}`, "bash"},
	} {
		reply := client.Reply(client.Send(c.method, json.RawMessage(c.params)))
		if reply.Error == nil || reply.Error.Code != -32602 || !strings.Contains(reply.Error.Message, c.want) {
			t.Errorf("%s %s: got %+v, want %s", c.method, c.params, reply.Error, c.want)
		}
	}
}

func TestContentLengthFraming(t *testing.T) {
	t.Parallel()
	framed := func(header, body string) string { return fmt.Sprintf("%s: %d\r\n\r\n%s", header, len(body), body) }
	input := framed("content-length", checkRequest("1", "{\n\"tool\":\"bash\",\n\"input\":\"echo é\"}")) +
		framed("Content-Type: application/vscode-jsonrpc; charset=utf-8\r\nContent-Length", "["+checkRequest("2", listing)+"]") +
		"Content-Length: many\r\n\r\n" +
		"Content-Length: 5\r\n\r\n" + checkRequest("3", listing) + // too short a length
		framed("Content-Length", checkRequest("4", `{"tool":"write","input":"`+strings.Repeat("x", 16<<20)+`"}`)) +
		framed("Content-Length", checkRequest("5", listing)) +
		"Content-Length: 100\r\n\r\n{"
	output := bufio.NewReader(strings.NewReader(harness.NewWorld(t).Run(input).Stdout))
	var got []string
	for {
		header, err := textproto.NewReader(output).ReadMIMEHeader()
		if err != nil {
			break
		}
		length, _ := strconv.ParseInt(header.Get("Content-Length"), 10, 64)
		body, _ := io.ReadAll(io.LimitReader(output, length))
		got = append(got, gist(t, string(body)))
	}
	if want := []string{"1:ok", "[2:ok]", "null:-32700", "null:-32700", "4:-32600", "5:ok", "null:-32700"}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestEveryRequestIsAnsweredAtTheEndOfInput(t *testing.T) {
	t.Parallel()
	var lines []string
	for id := range 100 {
		lines = append(lines, checkRequest(strconv.Itoa(id), listing))
	}
	outcome := harness.NewWorld(t).Run("\ufeff" + strings.Join(lines, "\n")) // with a BOM, and no last newline
	replies := slices.Collect(strings.Lines(outcome.Stdout))
	if len(replies) != len(lines) || outcome.Code != 0 || outcome.Stderr != "" {
		t.Fatalf("%d replies, exit code %d, stderr %q", len(replies), outcome.Code, outcome.Stderr)
	}
	for id, reply := range replies {
		if gist(t, reply) != fmt.Sprint(id, ":ok") {
			t.Fatalf("reply %d is %s", id, reply)
		}
	}
}

func TestInitialize(t *testing.T) {
	t.Parallel()
	world := harness.NewWorld(t)
	result := harness.Call[schema.InitializeResult](world.Serve("--mode", "auto"), "initialize", nil)
	if result.Protocol != 1 || result.UI != schema.UINone || result.Mode != schema.Auto || len(result.Warnings) > 0 {
		t.Errorf("got %+v", result)
	}
	for _, name := range []string{"permission/check", "permission/check.goal", "grants/forget", "prompt/ask"} {
		if !slices.Contains(result.Capabilities, name) {
			t.Errorf("%s is not among %v", name, result.Capabilities)
		}
	}

	wish := schema.InitializeParams{UI: schema.UIClient, Client: harness.Object{"name": "test"}}
	if result = harness.Call[schema.InitializeResult](world.Serve(), "initialize", wish); result.UI != schema.UIClient {
		t.Errorf("the host's choice was not taken: %+v", result)
	}
	world.Env = append(world.Env, "PERMIT_UI=none")
	if result = harness.Call[schema.InitializeResult](world.Serve(), "initialize", wish); result.UI != schema.UINone || len(result.Warnings) != 1 {
		t.Errorf("PERMIT_UI must win, with a warning: %+v", result)
	}
}

func TestEventsComeOnlyWhenAskedFor(t *testing.T) {
	t.Parallel()
	client := harness.NewWorld(t).Serve()
	client.Check("ls")
	harness.Call[schema.InitializeResult](client, "initialize", schema.InitializeParams{Events: true})
	client.Explain("pwd")
	client.Check("npm install")
	entry := harness.Decode[schema.AuditEntry](client, client.Expect("permission/decided").Params)
	if entry.Summary != "npm install" || entry.By != schema.ByNoUI || len(client.Skipped()) > 0 {
		t.Errorf("got %+v, and then %d more", entry, len(client.Skipped()))
	}
}

func TestVSCodeJSONRPCWorksAsAClient(t *testing.T) {
	t.Parallel()
	dir, _ := filepath.Abs("vscode")
	if _, err := os.Stat(filepath.Join(dir, "node_modules")); err != nil {
		t.Skip("vscode-jsonrpc is not installed; `make test` installs it")
	}
	output, err := harness.NewWorld(t).Program("node", filepath.Join(dir, "client.mjs"), harness.Binary).CombinedOutput()
	if err != nil || string(output) != "done\n" {
		t.Errorf("%v\n%s", err, output)
	}
}
