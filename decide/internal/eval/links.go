package eval

import (
	"sync/atomic"
	"time"

	"permit-rpc/classify"
)

// Up to fewLinks paths are looked up again for each call, and more once in linkDelay.
const (
	fewLinks  = 64
	linkDelay = time.Second
)

// links remembers where the paths in a policy's patterns and roots led when it was compiled.
type links struct {
	targets map[[2]string]string
	// heldAt is when they were last seen to lead there, in Unix nanoseconds.
	heldAt atomic.Int64
}

func newLinks() *links {
	l := &links{targets: map[[2]string]string{}}
	l.heldAt.Store(time.Now().UnixNano())
	return l
}

// resolver is classify.Resolver, and notes each answer.
func (l *links) resolver() func(dir, path string) string {
	resolve := classify.Resolver()
	return func(dir, path string) string {
		target := resolve(dir, path)
		l.targets[[2]string{dir, path}] = target
		return target
	}
}

func (l *links) hold() bool {
	now := time.Now().UnixNano()
	if len(l.targets) == 0 || (len(l.targets) > fewLinks && time.Duration(now-l.heldAt.Load()).Abs() < linkDelay) {
		return true
	}
	resolve := classify.Resolver()
	for from, target := range l.targets {
		if resolve(from[0], from[1]) != target {
			return false
		}
	}
	l.heldAt.Store(now)
	return true
}

// IsCurrent reports whether the paths in its patterns and roots still lead where they did. If not, it must be compiled again.
func (p *Policy) IsCurrent() bool {
	return p.links.hold() && (p.Ceiling == nil || p.Ceiling.Policy.IsCurrent())
}
