package rpc

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"permit-rpc/decide"
	"permit-rpc/rpc/internal/strictjson"
	"permit-rpc/rpc/internal/wire"
	"permit-rpc/schema"
)

// What the server sends to a host that has asked for it.
const (
	methodPromptAsk     = "prompt/ask"
	methodPromptOpening = "prompt/opening"
	methodPromptClosed  = "prompt/closed"
	methodDecided       = "permission/decided"
	methodJudgeAsk      = "judge/ask"
)

// hostPrompter has the host draw the dialog.
type hostPrompter struct{ *Server }

// Reachable holds even after the input has ended: a host that promised to ask and cannot has failed,
// and the call must not fall to a noUI setting that allows it.
func (hostPrompter) Reachable() bool { return true }

// Ask sends prompt/ask. The engine holds the answer to the offers.
func (h hostPrompter) Ask(ctx context.Context, question decide.Question) (answer schema.Answer, err error) {
	result, err := h.stream.Ask(ctx, h.conn, methodPromptAsk, question.Prompt(), question.Shown)
	if err != nil {
		return answer, err
	}
	generic, err := strictjson.Decode(result)
	if err == nil {
		err = schema.Validate("Answer", generic)
	}
	if err != nil {
		return answer, fmt.Errorf("the host's answer to %s is not valid: %w", methodPromptAsk, err)
	}
	err = convert(generic, &answer)
	return answer, err
}

// PromptOpening returns once a host that asked for the handover has stopped reading the terminal.
func (s *Server) PromptOpening(ctx context.Context) error {
	if !s.handover.Load() {
		return nil
	}
	_, err := s.stream.Ask(ctx, s.conn, methodPromptOpening, schema.Empty{}, func() {})
	if errors.Is(err, wire.ErrInputEnded) {
		return nil // terminal prompts outlive the input
	}
	return err
}

// PromptClosed hands the terminal back.
func (s *Server) PromptClosed() {
	if s.handover.Load() {
		s.notify(methodPromptClosed, schema.Empty{})
	}
}

// AskJudge has the host put a call to its own model.
func (s *Server) AskJudge(ctx context.Context, question schema.JudgeQuestion) (json.RawMessage, error) {
	return s.stream.Ask(ctx, s.conn, methodJudgeAsk, question, func() {})
}

func (s *Server) announce(entry schema.AuditEntry) {
	if s.events.Load() {
		s.notify(methodDecided, entry)
	}
}

func (s *Server) notify(method string, params any) {
	_ = s.conn.Notify(s.stopped, method, params) // it fails only if the connection is closed
}
