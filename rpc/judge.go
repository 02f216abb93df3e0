package rpc

import (
	"context"

	"permit-rpc/decide/judge"
	"permit-rpc/schema"
)

func (s *Server) testJudge(ctx context.Context, _ schema.Empty) (schema.JudgeTestResult, error) {
	return s.parts.Judge.Test(ctx, s.parts.Store.Config().Judge), nil
}

func (s *Server) judgeLog(_ context.Context, params schema.JudgeLogParams) (schema.JudgeLogResult, error) {
	log, _ := judge.Log(s.parts.Store, params) // a damaged line costs only that line
	return log, nil
}
