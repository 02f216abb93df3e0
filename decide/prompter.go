package decide

import (
	"context"
	"errors"

	"permit-rpc/schema"
)

// Prompter puts questions to the person: on the terminal, or through the host.
type Prompter interface {
	// Reachable reports, without waiting, whether anybody can be asked right now.
	Reachable() bool
	// Ask waits for the person's answer. It is given one question at a time. When ctx ends it
	// closes the prompt and returns context.Cause(ctx).
	Ask(ctx context.Context, question Question) (schema.Answer, error)
}

// Question is a call that waits for the person.
type Question interface {
	// Prompt is what to show, as it stands now.
	Prompt() schema.Prompt
	// Changed signals that Prompt has changed: the queue grew, or the mode is another.
	Changed() <-chan struct{}
	// Typing says how long to hold back while the person types elsewhere.
	Typing() schema.Typing
	// Shown tells that the person can now see the prompt, which starts prompt.timeoutMs.
	Shown()
	// CycleMode moves the call's session to its next mode and decides the call again.
	CycleMode()
}

// The reasons why a prompt closes without an answer. Any other is a cancellation.
var (
	ErrNobodyToAsk = errors.New("nobody could be asked")
	ErrTimeout     = errors.New("nobody answered in time")
	ErrSettled     = errors.New("settled by a new grant or mode")
)
