package judge

import (
	"cmp"

	"permit-rpc/schema"
)

const defaultLogLimit = 20

// Log picks the latest judged calls from audit entries given oldest first, and compares
// all dry runs among them with what the person then decided.
func Log(entries []schema.AuditEntry, limit int) schema.JudgeLogResult {
	log := schema.JudgeLogResult{Entries: []schema.AuditEntry{}}
	for _, entry := range entries {
		if entry.Judge == nil {
			continue
		}
		log.Entries = append(log.Entries, entry)
		if entry.Judge.DryRun && entry.By == schema.ByUser {
			tally(&log.DryRuns, *entry.Judge, entry.Decision)
		}
	}
	log.Total = len(log.Entries)
	log.Entries = log.Entries[max(0, log.Total-cmp.Or(limit, defaultLogLimit)):]
	return log
}

func tally(runs *schema.JudgeDryRuns, verdict schema.JudgeVerdict, person schema.Decision) {
	switch verdict.Outcome {
	case person:
		runs.Agreed++
	case schema.Allow:
		runs.WrongYes++
	case schema.Deny:
		runs.WrongNo++
	default:
		runs.Unsure++
	}
}
