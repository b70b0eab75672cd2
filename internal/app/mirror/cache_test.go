package mirror

import (
	"slices"
	"strings"
	"testing"
)

func TestThePageCacheKeepsThoseUsedLastWithinItsBytes(t *testing.T) {
	small := page(strings.Repeat("p", 1000-cacheOverhead))
	c := newPageCache(4000)
	for _, id := range []pageID{1, 2, 2, 3, 4} {
		c.add(id, small)
	}
	c.get(1)
	c.add(5, small+small)
	if got := c.pages.Keys(); !slices.Equal(got, []pageID{4, 1, 5}) {
		t.Errorf("it holds pages %v, want 4, 1 and 5", got)
	}
}
