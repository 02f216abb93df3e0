package schema

import "encoding/json"

// JudgeCase is a call as it is put to the judge.
type JudgeCase struct {
	Tool    string            `json:"tool"`
	Input   any               `json:"input"`
	Cwd     string            `json:"cwd"`
	Root    string            `json:"root"`
	Effects []ExplainedEffect `json:"effects"`
	Goal    string            `json:"goal,omitempty"`
}

// JudgeVerdict is what the model said about a call, and what the settings make of it.
type JudgeVerdict struct {
	// Outcome follows from thresholds, whenUnsure and whenItFails. A dry run does not change it.
	Outcome Decision `json:"outcome"`
	Reason  string   `json:"reason"`
	// Firm says that Outcome is the model's own, and not that of whenUnsure or whenItFails.
	Firm bool `json:"firm,omitempty"`
	// Verdict is allow, deny or needs_human. It is empty when the model gave none.
	Verdict    string  `json:"verdict,omitempty"`
	Confidence float64 `json:"confidence"`
	Undo       float64 `json:"undo"`
	Secrets    float64 `json:"secrets"`
	Risk       float64 `json:"risk"`
	Model      string  `json:"model,omitempty"`
	LatencyMs  int     `json:"latencyMs"`
	Error      string  `json:"error,omitempty"`
	Cached     bool    `json:"cached,omitempty"`
	DryRun     bool    `json:"dryRun,omitempty"`
}

// JudgeQuestion is the params of judge/ask, by which the host puts a call to its own model.
type JudgeQuestion struct {
	// System and Prompt are the two messages to send, ready as they are.
	System string `json:"system"`
	Prompt string `json:"prompt"`
	// Schema is the JSON Schema of the answer, for the model's structured output.
	Schema json.RawMessage `json:"schema"`
	// Policy and Call are what the messages were made from, with secrets redacted.
	Policy string    `json:"policy"`
	Call   JudgeCase `json:"call"`
}

// JudgeAnswer is a model's answer to the three questions, and the result of judge/ask.
type JudgeAnswer struct {
	// Verdict is allow, deny or needs_human.
	Verdict string `json:"verdict"`
	// Confidence in the verdict runs from 0 to 1.
	Confidence float64 `json:"confidence"`
	// Undo says how hard the call is to undo, from 0 to 2.
	Undo float64 `json:"undo"`
	// Secrets is the probability that the call touches a credential.
	Secrets float64 `json:"secrets"`
}

// JudgeTestResult answers judge/test.
type JudgeTestResult struct {
	OK        bool         `json:"ok"`
	Enabled   bool         `json:"enabled"`
	Provider  string       `json:"provider"`
	Model     string       `json:"model"`
	LatencyMs int          `json:"latencyMs"`
	Answer    *JudgeAnswer `json:"answer,omitempty"`
	Error     string       `json:"error,omitempty"`
}

// JudgeLogParams is the params of judge/log.
type JudgeLogParams struct {
	Limit   int    `json:"limit,omitempty"`
	Session string `json:"session,omitempty"`
	// All takes in every project, and not just this one.
	All bool `json:"all,omitempty"`
}

// JudgeLogResult answers judge/log.
type JudgeLogResult struct {
	// Entries are the latest of the Total judged calls, oldest first.
	Entries []AuditEntry `json:"entries"`
	Total   int          `json:"total"`
	DryRuns JudgeDryRuns `json:"dryRuns"`
}

// JudgeDryRuns compares the judge with the person, over the dry runs that the person answered.
type JudgeDryRuns struct {
	Agreed int `json:"agreed"`
	// WrongYes counts what the judge would have allowed and the person denied; WrongNo is the reverse.
	WrongYes int `json:"wrongYes"`
	WrongNo  int `json:"wrongNo"`
	Unsure   int `json:"unsure"`
}
