package store

import (
	"maps"
	"os"
	"path/filepath"
	"time"

	"permit-rpc/schema"
)

const (
	// sessionLife is how long a session's file outlives its last change.
	sessionLife = 30 * 24 * time.Hour
	// mostSessions bounds the sessions that are cached. One that is dropped is read again from its file.
	mostSessions = 256
)

// session is a ledger, and what else is known only to this process. Store.mu guards the rest.
type session struct {
	*ledger
	// mode wins over the flag and the file.
	mode schema.Mode
	// kept says that it holds something that is in no file.
	kept bool
}

func (s *Store) session(name string) *session {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.sessionLocked(name)
}

func (s *Store) sessionLocked(name string) *session {
	if known := s.sessions[name]; known != nil {
		return known
	}
	if len(s.sessions)%mostSessions == 0 {
		maps.DeleteFunc(s.sessions, func(_ string, cached *session) bool { return !cached.kept })
	}
	fresh := &session{ledger: s.newLedger(record{})}
	if name != "" {
		fresh.ledger = s.newLedger(record{Project: s.root}, "sessions", fileName(s.root, name))
	}
	s.sessions[name] = fresh
	return fresh
}

func (s *Store) keepSession(name string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.sessionLocked(name).kept = true
}

// Mode returns the mode in force for a session.
func (s *Store) Mode(sessionName string) schema.Mode {
	session := s.session(sessionName)
	mode, _ := s.modeOf(session, session.view(), s.Config())
	return mode
}

// modeOf also says where the mode comes from, unless that is the config.
func (s *Store) modeOf(session *session, own view, config *Config) (mode schema.Mode, source string) {
	s.mu.Lock()
	chosen := session.mode
	s.mu.Unlock()
	switch {
	case chosen != "":
		return chosen, "session"
	case s.flagMode != "":
		return s.flagMode, "flag"
	case own.saved.Mode != "":
		return own.saved.Mode, "session"
	case own.saved.fault != nil && config.Mode != schema.Plan: // it may have held a stricter mode
		return schema.Manual, "session"
	}
	return config.Mode, ""
}

func isStoredMode(mode schema.Mode) bool {
	return mode == schema.Plan || mode == schema.Manual || mode == schema.AcceptEdits || mode == schema.Auto
}

// SetMode changes a session's mode. That of a named session is stored, unless it is yolo.
func (s *Store) SetMode(sessionName string, mode schema.Mode) (warning string) {
	stored := false
	if sessionName != "" && isStoredMode(mode) {
		s.pruneSessions()
		err := s.session(sessionName).update(func(r *record) bool {
			r.Mode = mode
			return true
		})
		if stored = err == nil; !stored {
			warning = "the mode could not be saved, and holds only until this process ends: " + err.Error()
		}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	session := s.sessionLocked(sessionName)
	if stored && s.flagMode == "" {
		session.mode = "" // the file speaks, so that another process can change it again
	} else {
		session.mode, session.kept = mode, true
	}
	return warning
}

// pruneSessions deletes the files of sessions that are long over. What it cannot delete does no harm.
func (s *Store) pruneSessions() {
	s.pruned.Do(func() {
		folder := under(s.paths.State, "sessions")
		_ = s.locked(func() error {
			files, err := os.ReadDir(folder)
			for _, file := range files {
				if info, err := file.Info(); err == nil && s.now().Sub(info.ModTime()) > sessionLife {
					_ = os.Remove(filepath.Join(folder, file.Name()))
				}
			}
			return err
		})
	})
}
