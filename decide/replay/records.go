package replay

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"strings"

	"permit-rpc/classify"
	"permit-rpc/schema"
)

// record has the fields of every format that a line may be in.
type record struct {
	// A plain line, an audit entry, or the params of a check.
	Command  any
	Cwd      string
	Tool     string
	Input    any
	Project  string
	Summary  *string
	Decision schema.Decision
	By       schema.By

	// Claude Code's transcript.
	Type    string
	Message json.RawMessage
	// Codex's transcript. Its early versions have the item's fields on the line itself.
	Payload *codexItem
}

type codexItem struct {
	Type, Name, Namespace, Arguments, Cwd string
	Input, Action                         any
}

// call is a recorded call, with what the pipeline said of it then, if that is known.
type call struct {
	params  schema.CheckParams
	was     schema.Decision
	project string
}

// parser turns lines into calls. It remembers the folder that a Codex session is in.
type parser struct{ cwd string }

// parse returns the calls on a line: none, if it is another kind of event.
func (p *parser) parse(line []byte) ([]call, error) {
	var r record
	if err := json.Unmarshal(line, &r); err != nil {
		// Other kinds of event use the same keys for values of other types.
		if _, mistyped := errors.AsType[*json.UnmarshalTypeError](err); !mistyped || r.Type == "" {
			return nil, err
		}
	}
	switch {
	case r.Summary != nil && r.Tool != "" && r.Decision != "":
		return []call{{params: r.logged(), was: r.verdict(), project: r.Project}}, nil
	case r.Payload != nil:
		return p.codexCalls(*r.Payload), nil
	case r.Type == "assistant":
		return r.claudeCalls(), nil
	case r.Tool != "" && r.Command == nil:
		return []call{{params: schema.CheckParams{Tool: r.Tool, Input: r.Input, Cwd: r.Cwd}}}, nil
	case r.Command != nil:
		return []call{{params: schema.CheckParams{Tool: "bash", Input: map[string]any{"command": r.Command}, Cwd: r.Cwd}}}, nil
	case strings.HasSuffix(r.Type, "_call"):
		var item codexItem
		err := json.Unmarshal(line, &item)
		return p.codexCalls(item), err
	}
	return nil, nil
}

// logged rebuilds a call from the log, which keeps a summary in place of the tool's input.
func (r *record) logged() schema.CheckParams {
	params := schema.CheckParams{Tool: r.Tool, Input: *r.Summary, Cwd: r.Cwd}
	switch common := classify.CommonName(r.Tool); common {
	case "grep":
		if at := strings.LastIndex(*r.Summary, " in "); at >= 0 {
			params.Input = map[string]any{"pattern": (*r.Summary)[:at], "path": (*r.Summary)[at+len(" in "):]}
		}
	case "find":
		params.Input = map[string]any{"pattern": *r.Summary}
	case "read", "edit", "write", "delete":
		paths := strings.Split(*r.Summary, ", ")
		params.Input, params.Paths = map[string]any{"path": paths[0]}, paths[1:]
		if common == "edit" { // not apply_patch, whose patch is gone
			params.Tool = common
		}
	}
	return params
}

// verdict is what the pipeline said before anybody was asked.
func (r *record) verdict() schema.Decision {
	switch r.By {
	case schema.ByUser, schema.ByNoUI, schema.ByTimeout, schema.ByCancelled, schema.ByEditCheck, schema.ByJudge:
		return schema.Ask
	default:
		return r.Decision
	}
}

func (r *record) claudeCalls() (calls []call) {
	var message struct {
		Content []struct {
			Type, Name string
			Input      any
		}
	}
	if !bytes.Contains(r.Message, []byte("tool_use")) || json.Unmarshal(r.Message, &message) != nil {
		return nil
	}
	for _, block := range message.Content {
		if block.Type == "tool_use" {
			calls = append(calls, call{params: schema.CheckParams{Tool: block.Name, Input: block.Input, Cwd: r.Cwd}})
		}
	}
	return calls
}

func (p *parser) codexCalls(item codexItem) []call {
	p.cwd = cmp.Or(item.Cwd, p.cwd)
	params := schema.CheckParams{Tool: item.Name, Cwd: p.cwd}
	if strings.HasPrefix(item.Namespace, "mcp__") {
		params.Tool = strings.TrimSuffix(item.Namespace, "__") + "__" + item.Name
	}
	switch item.Type {
	case "function_call":
		if json.Unmarshal([]byte(item.Arguments), &params.Input) != nil {
			params.Input = item.Arguments
		}
	case "custom_tool_call":
		params.Input = item.Input
	case "local_shell_call", "web_search_call":
		params.Tool, params.Input = strings.TrimSuffix(item.Type, "_call"), item.Action
	default:
		return nil
	}
	return []call{{params: params}}
}
