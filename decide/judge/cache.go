package judge

import (
	"crypto/sha256"
	"sync"

	"permit-rpc/decide/judge/internal/provider"
	"permit-rpc/schema"
)

const cacheSize = 1024

type digest [sha256.Size]byte

func digestOf(parts ...any) digest { return sha256.Sum256(schema.Encode(parts)) }

// cache keeps the latest answers. It keeps no outcomes, so a changed threshold applies at once.
type cache struct {
	mu      sync.Mutex
	replies map[digest]provider.Reply
	order   []digest
}

func (c *cache) get(key digest) (provider.Reply, bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	reply, found := c.replies[key]
	return reply, found
}

func (c *cache) put(key digest, reply provider.Reply) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.replies == nil {
		c.replies = map[digest]provider.Reply{}
	}
	if _, known := c.replies[key]; !known {
		c.order = append(c.order, key)
	}
	c.replies[key] = reply
	if len(c.order) > cacheSize {
		delete(c.replies, c.order[0])
		c.order = c.order[1:]
	}
}
