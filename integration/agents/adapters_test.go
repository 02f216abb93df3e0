//go:build agents && linux

package agents

import "testing"

// TestAdapters runs the Vercel and OpenAI SDKs' own agent loops over guarded tools.
func TestAdapters(t *testing.T) {
	s := newStage(t)
	s.finish(s.Program("node", "--test", s.here("adapters.test.ts")))
}
