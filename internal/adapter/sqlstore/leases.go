package sqlstore

import (
	"context"
	"time"
)

type leases struct{ session }

// Take also takes a lease that ends too far ahead to have been given by this
// clock, which must have been set back since.
func (s leases) Take(ctx context.Context, job string, holder int64, ttl time.Duration) (bool, error) {
	now := s.dialect.clock()
	return s.changed(ctx, `INSERT INTO leases (job, holder, expires_at) VALUES ($1, $2, `+now+` + $3)
		ON CONFLICT (job) DO UPDATE SET holder = $2, expires_at = `+now+` + $3
		WHERE leases.holder = $2 OR leases.expires_at <= `+now+` OR leases.expires_at > `+now+` + $3 + $3`,
		job, holder, ttl.Milliseconds())
}

func (s leases) Keep(ctx context.Context, job string, holder int64, ttl time.Duration) (bool, error) {
	return s.changed(ctx, `UPDATE leases SET expires_at = `+s.dialect.clock()+` + $3 WHERE job = $1 AND holder = $2`, job, holder, ttl.Milliseconds())
}

func (s leases) Release(ctx context.Context, job string, holder int64) error {
	return s.exec(ctx, `UPDATE leases SET expires_at = 0 WHERE job = $1 AND holder = $2`, job, holder)
}
