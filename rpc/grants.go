package rpc

import (
	"permit-rpc/schema"
)

func (s *Server) addGrant(params schema.AddGrantParams) (schema.AddGrantResult, error) {
	grant, warning, err := s.parts.Engine.AddGrant(params.Session, params.Grant)
	if err != nil {
		return schema.AddGrantResult{}, invalidParams(err)
	}
	return schema.AddGrantResult{Grant: grant, Warnings: nonEmpty(warning)}, nil
}

func (s *Server) listGrants(params schema.ListGrantsParams) (schema.ListGrantsResult, error) {
	return schema.ListGrantsResult{Grants: s.parts.Store.Grants(params.Session).List(params.Scope)}, nil
}

func (s *Server) forgetGrants(params schema.ForgetGrantsParams) (schema.ForgetGrantsResult, error) {
	filter := schema.Grant{Tool: params.Tool, Level: params.Level, Scope: params.Scope}
	removed, err := s.parts.Store.Forget(params.Session, s.parts.Engine.NormalGrant(filter))
	return schema.ForgetGrantsResult{Removed: removed}, err
}
