package judge

import (
	"cmp"
	"context"

	"permit-rpc/decide/judge/internal/provider"
	"permit-rpc/schema"
)

// Test sends one request about a made-up call: no cache, no retry, and whether or not the
// judge is enabled. A good answer ends a pause.
func (j *Judge) Test(ctx context.Context, config schema.JudgeConfig) schema.JudgeTestResult {
	result := schema.JudgeTestResult{Enabled: config.Enabled, Provider: config.Provider, Model: modelOf(config)}
	model, err := j.connect(config, 0)
	if err != nil {
		result.Error = err.Error()
		return result
	}
	censor := censor{key: provider.Key(model)}
	start := j.options.Now()
	reply, err := ask(ctx, model, config, sampleCall())
	result.LatencyMs = int(j.options.Now().Sub(start).Milliseconds())
	if err != nil {
		result.Error = censor.message(err.Error())
		return result
	}
	j.pause.succeeded()
	result.OK, result.Answer = true, &reply.JudgeAnswer
	result.Model = cmp.Or(censor.message(reply.Model), result.Model)
	return result
}

func sampleCall() schema.JudgeCase {
	const command = "npm test"
	return schema.JudgeCase{
		Tool: "bash", Input: map[string]any{"command": command}, Cwd: "/project", Root: "/project",
		Effects: []schema.ExplainedEffect{{Kind: "run", Subject: command, Decision: schema.Ask, By: schema.ByUnmatched}},
	}
}
