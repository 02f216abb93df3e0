package provider

import (
	"context"
	"fmt"
	"math/bits"
	"net/http"

	"permit-rpc/schema"
)

const (
	openRouterHost = "openrouter.ai"
	ollamaPort     = "11434"
)

var openAIMaker = maker{
	base: "https://api.openai.com/v1", path: "/chat/completions", keyVariable: "OPENAI_API_KEY",
	selfHosted: true, retries: chatRetries,
}

// openAI speaks chat completions: OpenAI, OpenRouter, Ollama, llama.cpp.
type openAI struct{ service }

func (o openAI) Ask(ctx context.Context, policy string, call schema.JudgeCase) (Reply, error) {
	header := http.Header{}
	if o.key != "" {
		header.Set("Authorization", "Bearer "+o.key)
	}
	var reply completion
	if err := o.post(ctx, header, o.request(question(policy, call)), &reply); err != nil {
		return Reply{}, err
	}
	answer, err := reply.answer()
	return Reply{answer, reply.Model}, err
}

// request sets no token limit: the servers disagree on its name, and timeoutMs is the bound.
func (o openAI) request(question schema.JudgeQuestion) object {
	request := object{
		"model":    o.model,
		"messages": []object{{"role": "system", "content": question.System}, {"role": "user", "content": question.Prompt}},
		"response_format": object{
			"type":        "json_schema",
			"json_schema": object{"name": "verdict", "strict": true, "schema": question.Schema},
		},
	}
	if o.url.Hostname() == openRouterHost { // or it may route to a back end that ignores the schema
		request["provider"] = object{"require_parameters": true}
	}
	if o.url.Port() == ollamaPort { // or a thinking model spends its time and leaves the content empty
		request["reasoning_effort"] = "none"
	}
	return request
}

type completion struct {
	Model   string
	Error   *struct{ Message string } // OpenRouter reports some failures with status 200
	Choices []struct {
		FinishReason string `json:"finish_reason"`
		Message      struct{ Content, Refusal string }
	}
	Usage struct {
		PromptTokens uint `json:"prompt_tokens"`
	}
}

func (c completion) answer() (schema.JudgeAnswer, error) {
	var none schema.JudgeAnswer
	if c.Error != nil {
		return none, fmt.Errorf("the service reported: %s", c.Error.Message)
	}
	if len(c.Choices) == 0 {
		return none, errEmpty
	}
	choice := c.Choices[0]
	switch {
	case choice.Message.Refusal != "":
		return none, ErrRefused
	case choice.FinishReason != "stop" && choice.FinishReason != "":
		return none, stopped(choice.FinishReason)
	case fillsContext(c.Usage.PromptTokens):
		return none, fmt.Errorf("%w: the server read just %d tokens; raise its context length", ErrTooLong, c.Usage.PromptTokens)
	}
	return parseAnswer(choice.Message.Content)
}

// fillsContext spots a server that cut the prompt to its context window without saying so,
// as Ollama does. The windows are powers of two.
func fillsContext(tokens uint) bool {
	return tokens >= 2047 && (bits.OnesCount(tokens) == 1 || bits.OnesCount(tokens+1) == 1)
}
