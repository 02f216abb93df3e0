// Package judge asks a model about the calls that the policy leaves open.
package judge

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"permit-rpc/decide/judge/internal/provider"
	"permit-rpc/schema"
)

// retries is the default of each vendor's own SDK.
const retries = 2

// Options connects a Judge to its surroundings.
type Options struct {
	Getenv func(string) string
	// AskClient sends judge/ask and returns its result. It is nil where no client is connected.
	AskClient func(context.Context, schema.JudgeQuestion) (json.RawMessage, error)
	// PauseFile, if set, carries the count of failures from one short-lived process to the next.
	PauseFile string
	// Now is time.Now unless set.
	Now func() time.Time
}

// Judge is a decide.Judge. The settings come with each call, so it outlives a change of config.
type Judge struct {
	options Options
	cache   cache
	breaker breaker
}

// New returns a Judge, and does no work until it is asked.
func New(options Options) *Judge {
	if options.Now == nil {
		options.Now = time.Now
	}
	return &Judge{options: options, breaker: breaker{file: options.PauseFile}}
}

// Weigh returns the model's verdict on a call, and the outcome that the settings give it.
func (j *Judge) Weigh(ctx context.Context, config schema.JudgeConfig, call schema.JudgeCase) schema.JudgeVerdict {
	start := j.options.Now()
	verdict := j.evaluate(ctx, config, call)
	verdict.Model = cmp.Or(verdict.Model, modelOf(config))
	verdict.LatencyMs = int(j.options.Now().Sub(start).Milliseconds())
	verdict.DryRun = config.DryRun
	return verdict
}

func (j *Judge) evaluate(ctx context.Context, config schema.JudgeConfig, call schema.JudgeCase) schema.JudgeVerdict {
	if err := checkSize(call); err != nil {
		return notJudged(err.Error())
	}
	model, err := j.connect(config, retries)
	if err != nil {
		return redactor{}.bound(failed(config, err.Error()), call)
	}
	redactor := redactor{key: provider.Describe(model).Key}
	key := digestOf(serviceID(config), config.Policy, call)
	reply, cached := j.cache.get(key)
	if !cached {
		reply, err = j.askUnlessPaused(ctx, model, config, redactor.call(call))
	}
	switch {
	case errors.Is(ctx.Err(), context.Canceled):
		return notJudged("the call was cancelled")
	case needsHuman(err):
		return notJudged(redactor.message(err.Error()))
	case err != nil:
		return redactor.bound(failed(config, redactor.message(err.Error())), call)
	}
	j.cache.put(key, reply)

	verdict := score(reply.JudgeAnswer, config)
	verdict.Model, verdict.Cached = redactor.message(reply.Model), cached
	return redactor.bound(verdict, call)
}

func (j *Judge) connect(config schema.JudgeConfig, retries int) (provider.Provider, error) {
	return provider.New(config, provider.Options{Getenv: j.options.Getenv, Host: j.options.AskClient, Retries: retries})
}

func (j *Judge) askUnlessPaused(
	ctx context.Context, model provider.Provider, config schema.JudgeConfig, call schema.JudgeCase,
) (provider.Reply, error) {
	service := serviceID(config)
	if err := j.breaker.check(service, j.options.Now()); err != nil {
		return provider.Reply{}, err
	}
	reply, err := ask(ctx, model, config, call)
	switch {
	case errors.Is(ctx.Err(), context.Canceled):
	// A service that rejects one call is up, and an agent must not be able to pause it.
	case err == nil, errors.Is(err, provider.ErrRefused), needsHuman(err):
		j.breaker.succeeded()
	default:
		j.breaker.failed(service, redactor{key: provider.Describe(model).Key}.message(err.Error()), j.options.Now())
	}
	return reply, err
}

// ask sends the question within timeoutMs, retries included.
func ask(
	ctx context.Context, model provider.Provider, config schema.JudgeConfig, call schema.JudgeCase,
) (provider.Reply, error) {
	ctx, cancel := context.WithTimeout(ctx, time.Duration(config.TimeoutMs)*time.Millisecond)
	defer cancel()
	reply, err := model.Ask(ctx, policyText(config.Policy), call)
	if errors.Is(err, context.DeadlineExceeded) {
		err = fmt.Errorf("timed out: no answer within %d ms (judge.timeoutMs)", config.TimeoutMs)
	}
	return reply, err
}

func failed(config schema.JudgeConfig, cause string) schema.JudgeVerdict {
	outcome, reason := applyFallback("whenItFails", config.WhenItFails, "the judge failed: "+cause)
	return schema.JudgeVerdict{Outcome: outcome, Reason: reason, Error: cause}
}

func needsHuman(err error) bool {
	return errors.Is(err, provider.ErrTooLong) || errors.Is(err, provider.ErrAmbiguous)
}

// notJudged leaves a call to the person whatever whenItFails says, since the agent can cause it.
func notJudged(cause string) schema.JudgeVerdict {
	return schema.JudgeVerdict{Outcome: schema.Ask, Reason: "not judged: " + cause, Error: cause}
}

// serviceID identifies who answers, so that new settings inherit neither answers nor a pause.
func serviceID(config schema.JudgeConfig) string {
	return fmt.Sprintf("%x", digestOf(config.Provider, config.Model, config.BaseURL, config.APIKeyEnv, config.APIVersion))
}

func modelOf(config schema.JudgeConfig) string {
	if config.Provider == "client" {
		return "client"
	}
	return config.Model
}
