package decide

import (
	"context"

	"permit-rpc/schema"
)

// Judge has a model weigh a call. It is safe for concurrent use, and reports a failure in its verdict.
type Judge interface {
	Weigh(ctx context.Context, config schema.JudgeConfig, call schema.JudgeCase) schema.JudgeVerdict
}
