package judge

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"time"
)

const (
	failuresBeforePause = 2
	pauseLength         = time.Minute
	streakVersion       = 1
)

// pause keeps a dead service from slowing every call. Once it is over, one more failure renews it.
type pause struct {
	file   string
	mu     sync.Mutex
	streak streak
}

// streak is the latest run of failures.
type streak struct {
	Version  int       `json:"version"`
	Service  string    `json:"service"`
	Failures int       `json:"failures"`
	Last     time.Time `json:"last"`
	Cause    string    `json:"cause"`
}

// check returns an error while the service is not to be asked.
func (p *pause) check(service string, now time.Time) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.load()
	left := p.streak.Last.Add(pauseLength).Sub(now)
	// More than the whole length is left only if the clock was set back.
	if p.streak.Service != service || p.streak.Failures < failuresBeforePause || left <= 0 || left > pauseLength {
		return nil
	}
	return fmt.Errorf("paused for %s after %d failures in a row; the last: %s", left.Round(time.Second), p.streak.Failures, p.streak.Cause)
}

func (p *pause) failed(service, cause string, now time.Time) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.load()
	failures := 1
	if p.streak.Service == service {
		failures += p.streak.Failures
	}
	p.streak = streak{streakVersion, service, failures, now, cause}
	p.save()
}

func (p *pause) succeeded() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.streak = streak{}
	if p.file != "" {
		_ = os.Remove(p.file)
	}
}

// load and save ignore errors and take no lock: a lost or torn file costs one more slow call.
func (p *pause) load() {
	if p.file == "" {
		return
	}
	var stored streak
	if text, err := os.ReadFile(p.file); err != nil || json.Unmarshal(text, &stored) != nil || stored.Version != streakVersion {
		stored = streak{}
	}
	p.streak = stored
}

func (p *pause) save() {
	if p.file == "" {
		return
	}
	text, _ := json.Marshal(p.streak)
	_ = os.MkdirAll(filepath.Dir(p.file), 0o700)
	_ = os.WriteFile(p.file, text, 0o600)
}
