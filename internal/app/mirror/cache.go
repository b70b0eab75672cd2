package mirror

import (
	"math"
	"sync"

	"github.com/hashicorp/golang-lru/v2/simplelru"
)

// cacheBytes bounds a reader's cache. Each page also counts for cacheOverhead: its
// entry in the cache, and what the allocator rounds its size up by.
const cacheBytes, cacheOverhead = 48 << 20, 250

// pageCache holds the pages that were used last.
type pageCache struct {
	mu          sync.Mutex
	pages       *simplelru.LRU[pageID, page]
	bytes, most int
}

func newPageCache(mostBytes int) *pageCache {
	pages, _ := simplelru.NewLRU[pageID, page](math.MaxInt, nil) // fails only for a size below 1
	return &pageCache{pages: pages, most: mostBytes}
}

func (c *pageCache) get(id pageID) (page, bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.pages.Get(id)
}

func (c *pageCache) add(id pageID, p page) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.pages.Contains(id) {
		return
	}
	c.pages.Add(id, p)
	for c.bytes += len(p) + cacheOverhead; c.bytes > c.most; {
		_, oldest, _ := c.pages.RemoveOldest()
		c.bytes -= len(oldest) + cacheOverhead
	}
}
