package kafka

import (
	"context"
	"log/slog"
	"time"
)

// trouble logs a failure that repeats only now and then.
type trouble struct {
	log      *slog.Logger
	loggedAt time.Time
}

func (t *trouble) note(ctx context.Context, message string, err error) {
	if err != nil && ctx.Err() == nil && time.Since(t.loggedAt) > time.Minute {
		t.loggedAt = time.Now()
		t.log.WarnContext(ctx, message, "error", err)
	}
}
