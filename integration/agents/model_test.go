//go:build agents && linux

package agents

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
)

type object = map[string]any

// model stands in for three makers' services. It asks for its shell commands one at a time, and then says it is done.
type model struct {
	URL string
	// verdict is its reply to a request that offers no tools, as the judge's does.
	verdict string

	t        *testing.T
	commands []string
	mu       sync.Mutex
	requests []string
}

const lastWords = "The script is over."

func newModel(t *testing.T, commands ...string) *model {
	m := &model{t: t, commands: commands, verdict: `{"verdict": "allow", "confidence": 0.99, "undo": 0, "secrets": 0}`}
	server := httptest.NewServer(m)
	t.Cleanup(server.Close)
	m.URL = server.URL
	return m
}

// request returns the body of the request that followed the given number of commands.
func (m *model) request(after int) string {
	m.t.Helper()
	m.mu.Lock()
	defer m.mu.Unlock()
	if after >= len(m.requests) {
		m.t.Fatalf("the agent made %d requests, want at least %d", len(m.requests), after+1)
	}
	return m.requests[after]
}

// turn is either a command or text.
type turn struct{ id, command, text string }

func (m *model) next(body string) turn {
	if !strings.Contains(body, `"tools":[{`) {
		return turn{text: m.verdict}
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	step := len(m.requests)
	m.requests = append(m.requests, body)
	if step >= len(m.commands) {
		return turn{text: lastWords}
	}
	return turn{id: fmt.Sprint("call_", step), command: m.commands[step]}
}

func (m *model) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var events func(turn) []object
	switch path := r.URL.Path; {
	case strings.HasSuffix(path, "/chat/completions"):
		events = chatEvents
	case strings.HasSuffix(path, ":streamGenerateContent"):
		events = geminiEvents
	case strings.HasSuffix(path, "/responses"):
		events = responsesEvents
	default:
		http.NotFound(w, r)
		return
	}
	body, _ := io.ReadAll(r.Body)
	w.Header().Set("Content-Type", "text/event-stream")
	for _, event := range events(m.next(string(body))) {
		fmt.Fprintf(w, "data: %s\n\n", encode(event))
	}
}

func chatEvents(t turn) []object {
	delta, finish := object{"role": "assistant", "content": t.text}, "stop"
	if t.command != "" {
		call := object{"name": "bash", "arguments": encode(object{"command": t.command})}
		delta["tool_calls"], finish = []object{{"index": 0, "id": t.id, "type": "function", "function": call}}, "tool_calls"
	}
	return []object{{"id": "reply", "choices": []object{{"index": 0, "delta": delta, "finish_reason": finish}}}}
}

func geminiEvents(t turn) []object {
	part := object{"text": t.text}
	if t.command != "" {
		part = object{"functionCall": object{"name": "run_shell_command", "args": object{"command": t.command}}}
	}
	return []object{{"candidates": []object{{"content": object{"role": "model", "parts": []object{part}}, "finishReason": "STOP"}}}}
}

func responsesEvents(t turn) []object {
	item := object{"type": "message", "role": "assistant", "content": []object{{"type": "output_text", "text": t.text}}}
	if t.command != "" {
		item = object{"type": "function_call", "call_id": t.id, "name": "exec_command", "arguments": encode(object{"cmd": t.command})}
	}
	return []object{
		{"type": "response.created", "response": object{"id": "reply"}},
		{"type": "response.output_item.done", "item": item},
		{"type": "response.completed", "response": object{"id": "reply"}},
	}
}

func encode(value any) string {
	text, _ := json.Marshal(value)
	return string(text)
}
