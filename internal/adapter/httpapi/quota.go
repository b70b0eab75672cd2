package httpapi

import (
	"context"
	"sync"
	"time"

	"leaderboard/internal/domain/event"
)

// quotaWait is how long a request waits for others to free a quota.
const quotaWait = 5 * time.Second

// quota limits the bytes that each owner's requests hold at once.
type quota struct {
	limit int64

	mu   sync.Mutex
	used map[event.MemberID]int64
	// freed is closed and replaced whenever bytes are given back.
	freed chan struct{}
}

func newQuota(limit int64) *quota {
	return &quota{limit: limit, used: map[event.MemberID]int64{}, freed: make(chan struct{})}
}

// tryTake returns nil if it took the bytes, and otherwise when to try again.
func (q *quota) tryTake(owner event.MemberID, bytes int64) (retry <-chan struct{}) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.used[owner]+bytes > q.limit {
		return q.freed
	}
	q.used[owner] += bytes
	return nil
}

func (q *quota) giveBack(owner event.MemberID, bytes int64) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.used[owner] -= bytes
	if q.used[owner] == 0 {
		delete(q.used, owner)
	}
	close(q.freed)
	q.freed = make(chan struct{})
}

// reservation is one request's part of a quota.
type reservation struct {
	quota *quota
	owner event.MemberID
	size  int64
}

// growTo reports whether there was room. Only an empty reservation waits for
// it, so that two requests never each wait for what the other holds.
func (r *reservation) growTo(ctx context.Context, size int64) bool {
	if size <= r.size {
		return true
	}
	ctx, cancel := context.WithTimeout(ctx, quotaWait)
	defer cancel()
	for {
		retry := r.quota.tryTake(r.owner, size-r.size)
		if retry == nil {
			r.size = size
			return true
		}
		if r.size > 0 {
			return false
		}
		select {
		case <-retry:
		case <-ctx.Done():
			return false
		}
	}
}

func (r *reservation) release() {
	if r.size > 0 {
		r.quota.giveBack(r.owner, r.size)
		r.size = 0
	}
}
