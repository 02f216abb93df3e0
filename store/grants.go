package store

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"permit-rpc/internal/grant"
	"permit-rpc/schema"
)

// scopes are those that hold grants, in the order of Grants' views.
var scopes = [...]schema.Scope{schema.ScopeSession, schema.ScopeProject, schema.ScopeGlobal}

// Grants are the remembered answers of one session, its project and the user, at one moment.
type Grants struct {
	views [len(scopes)]view
	// worktree has the project grants that older versions stored for a linked worktree alone. It may be nil.
	worktree *record
	config   *Config
}

// Grants returns the grants as the files are now. The empty name is the process's own session.
func (s *Store) Grants(sessionName string) Grants {
	return s.grantsWith(s.session(sessionName).view(), s.Config())
}

func (s *Store) grantsWith(session view, config *Config) Grants {
	grants := Grants{views: [...]view{session, s.project.view(), s.global.view()}, config: config}
	if s.worktreeGrants != nil {
		grants.worktree = s.worktreeGrants.view().saved
	}
	return grants
}

// Has reports whether the level is granted. With savedOnly, the session's grants do not count.
func (g Grants) Has(tool, level string, savedOnly bool) bool {
	has := func(level string) bool { return g.hasAsSpelled(tool, level, savedOnly) }
	return has(level) || (isOnPath(tool) && slices.ContainsFunc(g.config.otherSpellings(level), has))
}

func (g Grants) hasAsSpelled(tool, level string, savedOnly bool) bool {
	for i, view := range g.views {
		if view.saved == nil || (savedOnly && scopes[i] == schema.ScopeSession) {
			continue
		}
		if view.saved.Grants.has(tool, level) || view.unsaved.has(tool, level) {
			return true
		}
	}
	return g.worktreeSet().has(tool, level)
}

func (g Grants) worktreeSet() grantSet {
	if g.worktree == nil {
		return nil
	}
	return g.worktree.Grants
}

// None reports whether there is no grant at all, which spares a caller working out what to look for.
func (g Grants) None() bool {
	hasAny := func(v view) bool { return v.saved != nil && len(v.saved.Grants)+len(v.unsaved) > 0 }
	return !slices.ContainsFunc(g.views[:], hasAny) && len(g.worktreeSet()) == 0
}

// Levels lists all that is granted for a tool, in any scope. A path is given in the root's worktree too.
func (g Grants) Levels(tool string) (levels []string) {
	for _, view := range g.views {
		if view.saved != nil {
			levels = slices.Concat(levels, view.saved.Grants[tool], view.unsaved[tool])
		}
	}
	if isOnPath(tool) {
		levels = append(levels, g.config.inOwnWorktree(levels)...)
	}
	return append(levels, g.worktreeSet()[tool]...)
}

// List returns the grants of a scope, by tool and level. The empty scope is all of them.
func (g Grants) List(scope schema.Scope) []schema.Grant {
	grants := []schema.Grant{}
	for i, view := range g.views {
		if view.saved != nil && selects(cmp.Or(scope, schema.ScopeAll), scopes[i]) {
			all := view.saved.Grants.with(view.unsaved.list(scopes[i]))
			if scopes[i] == schema.ScopeProject {
				all = all.with(g.worktreeSet().list(scopes[i]))
			}
			grants = append(grants, all.list(scopes[i])...)
		}
	}
	return grants
}

// Warnings names the files whose grants could not be read.
func (g Grants) Warnings() (warnings []string) {
	for _, view := range g.views {
		if view.saved != nil && view.saved.readErr != nil {
			warnings = append(warnings, view.saved.readErr.Error())
		}
	}
	if g.worktree != nil && g.worktree.readErr != nil {
		warnings = append(warnings, g.worktree.readErr.Error())
	}
	return warnings
}

// Unsaved says why some of the grants will end with the process, though they were meant to outlive it.
func (g Grants) Unsaved() error {
	for _, view := range g.views {
		if view.failure != nil && len(view.unsaved) > 0 {
			return fmt.Errorf("the grant could not be saved: %w", view.failure)
		}
	}
	return nil
}

func selects(wanted, scope schema.Scope) bool { return wanted == scope || wanted == schema.ScopeAll }

func (s *Store) stateFileOf(scope schema.Scope, sessionName string) *stateFile {
	switch scope {
	case schema.ScopeProject:
		return s.project
	case schema.ScopeGlobal:
		return s.global
	}
	return s.session(sessionName).stateFile
}

// AddGrants stores all of the grants, or none if one is invalid. When it returns they are on the disk;
// if they could not be saved, they hold until the process ends and the warning says so.
func (s *Store) AddGrants(sessionName string, grants ...schema.Grant) (warning string, err error) {
	for _, g := range grants {
		if err := grant.CheckStorable(g); err != nil {
			return "", err
		}
	}
	for _, scope := range scopes {
		var added []schema.Grant
		for _, g := range grants {
			if g.Scope == scope {
				added = append(added, s.sharedGrant(g))
			}
		}
		if len(added) == 0 {
			continue
		}
		if err := s.addTo(scope, sessionName, added); err != nil {
			warning = "the grant could not be saved, and holds only until this process ends: " + err.Error()
		}
	}
	return warning, nil
}

func (s *Store) addTo(scope schema.Scope, sessionName string, grants []schema.Grant) (err error) {
	if scope != schema.ScopeSession || sessionName != "" {
		if scope == schema.ScopeSession {
			s.pruneSessions()
		}
		err = s.stateFileOf(scope, sessionName).update(func(r *record) bool {
			before := r.Grants.size()
			r.Grants = r.Grants.with(grants)
			return r.Grants.size() > before
		})
		if err == nil {
			return nil
		}
	}
	if scope == schema.ScopeSession {
		s.keepSession(sessionName)
	}
	s.stateFileOf(scope, sessionName).keepUnsaved(grants, err)
	return err
}

// CheckGrant says why a grant cannot be stored.
func CheckGrant(g schema.Grant) error { return grant.CheckStorable(g) }

// Forget removes the grants that the filter selects, and counts them.
// Its empty Tool or Level stands for any, and its empty Scope for the session.
func (s *Store) Forget(sessionName string, filter schema.Grant) (removed int, err error) {
	wanted := cmp.Or(filter.Scope, schema.ScopeSession)
	if wanted != schema.ScopeAll && !slices.Contains(scopes[:], wanted) {
		return 0, fmt.Errorf("scope: %q is not one of session, project, global, all", wanted)
	}
	forgetIn := func(file *stateFile, filter schema.Grant) {
		count, failure := file.forget(filter)
		removed, err = removed+count, errors.Join(err, failure)
	}
	for _, scope := range scopes {
		if !selects(wanted, scope) {
			continue
		}
		filter.Scope = scope
		for _, spelled := range slices.Compact([]schema.Grant{filter, s.sharedGrant(filter)}) {
			forgetIn(s.stateFileOf(scope, sessionName), spelled)
		}
		if scope == schema.ScopeProject && s.worktreeGrants != nil {
			forgetIn(s.worktreeGrants, filter)
		}
	}
	return removed, err
}

func (f *stateFile) forget(filter schema.Grant) (int, error) {
	held, saved := f.forgetUnsaved(filter), 0
	err := f.updateIfThere(func(r *record) bool {
		rest := r.Grants.without(filter)
		saved, r.Grants = r.Grants.size()-rest.size(), rest
		return saved > 0
	})
	if err != nil {
		return held, err
	}
	return held + saved, nil
}
