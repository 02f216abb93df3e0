package store

import (
	"path/filepath"

	"permit-rpc/classify"
	"permit-rpc/internal/grant"
	"permit-rpc/schema"
)

// A grant for a path in one worktree holds for the same path in the others. It is stored in the spelling that
// all worktrees share, and looked up in that spelling and in the root's own.

func isOnPath(tool string) bool {
	return tool == grant.Read || tool == grant.Edit || tool == grant.Delete
}

// sharedGrant returns a grant, or a filter for grants, as it is stored. A global one stays as it is, for other projects
// to find. So does every one while the other worktrees are outside the workspace, which it must not open.
func (s *Store) sharedGrant(g schema.Grant) schema.Grant {
	if !isOnPath(g.Tool) || !filepath.IsAbs(g.Level) || g.Scope == schema.ScopeGlobal {
		return g
	}
	if shared := s.sharedPath(g.Level); shared != g.Level && s.Config().IncludesWorktrees() {
		g.Level = shared
	}
	return g
}

// otherSpellings lists the levels by which a path is granted, beside itself.
func (c *Config) otherSpellings(path string) []string {
	if c == nil || !c.linked {
		return nil
	}
	own, top := c.repository.Top, c.worktreeOf(path)
	if top == "" || (top != own && !c.IncludesWorktrees()) {
		return nil
	}
	return []string{rebase(path, top, c.repository.AnyWorktree()), rebase(path, top, own)}
}

// inOwnWorktree gives the paths in the root's worktree that the stored levels stand for.
func (c *Config) inOwnWorktree(levels []string) (paths []string) {
	if c == nil || !c.linked {
		return nil
	}
	stored, own := c.repository.AnyWorktree(), c.repository.Top
	for _, level := range levels {
		if stored != own && classify.Within(stored, level) {
			paths = append(paths, rebase(level, stored, own))
		}
	}
	return paths
}
