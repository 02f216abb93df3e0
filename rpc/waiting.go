package rpc

import (
	"context"
	"errors"
	"sync"

	"permit-rpc/rpc/internal/wire"
	"permit-rpc/schema"
)

// What may wait at one time. The server cannot push back by not reading, since answers and
// cancellations come the same way, so a call past these bounds is cancelled on the spot.
const (
	maxWaiting      = 1024
	maxWaitingBytes = 2 * schema.MaxMessage
)

var errTooManyWaiting = errors.New("too many calls are waiting already; try again when some are answered")

// waitingCalls runs the calls that wait for a person or a model. The zero value is ready.
type waitingCalls struct {
	mu    sync.Mutex
	calls map[*waitingCall]bool
	bytes int
}

type waitingCall struct {
	id     any
	cancel context.CancelCauseFunc
	done   chan struct{}
}

func (w *waitingCalls) run(parent context.Context, call wire.Call, finish func(context.Context)) {
	ctx, cancel := context.WithCancelCause(parent)
	waiter, size := &waitingCall{call.ID, cancel, make(chan struct{})}, call.Size
	if !w.add(waiter, size) {
		cancel(errTooManyWaiting)
		finish(ctx)
		return
	}
	go func() {
		finish(ctx)
		cancel(nil)
		w.mu.Lock()
		defer w.mu.Unlock()
		delete(w.calls, waiter)
		w.bytes -= size
		close(waiter.done)
	}()
}

func (w *waitingCalls) add(waiter *waitingCall, size int) bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	if len(w.calls) == maxWaiting || w.bytes+size > maxWaitingBytes {
		return false
	}
	if w.calls == nil {
		w.calls = map[*waitingCall]bool{}
	}
	w.calls[waiter] = true
	w.bytes += size
	return true
}

func (w *waitingCalls) cancel(cause error, selects func(id any) bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for waiter := range w.calls {
		if selects(waiter.id) {
			waiter.cancel(cause)
		}
	}
}

// wait returns once no call waits. Unlike a WaitGroup's, it may overlap with run.
func (w *waitingCalls) wait() {
	for waiter := w.anyOne(); waiter != nil; waiter = w.anyOne() {
		<-waiter.done
	}
}

func (w *waitingCalls) anyOne() *waitingCall {
	w.mu.Lock()
	defer w.mu.Unlock()
	for waiter := range w.calls {
		return waiter
	}
	return nil
}
