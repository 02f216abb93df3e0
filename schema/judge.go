package schema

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
