package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/segmentio/kafka-go"

	"leaderboard/internal/adapter/sqlstore"
	"leaderboard/internal/testkit"
	"leaderboard/internal/testkit/naive"
)

// A deployment is the instances that share a log, and what the driver knows of it.
type deployment struct {
	full []*instance
	// reader and producer are nil on SQLite.
	reader   *instance
	producer *kafka.Writer
	open     func() (*sqlstore.DB, error)
	// clockFile steps the wall clock of every instance.
	clockFile string
	// ahead is how far the instances' clocks, and the clients', are ahead of the host's.
	ahead    time.Duration
	webhooks *testkit.Receiver

	*oracle
	stored *storedLog
	rounds int
}

func (d *deployment) instances() []*instance {
	if d.reader == nil {
		return d.full
	}
	return append(slices.Clone(d.full), d.reader)
}

func (d *deployment) now() time.Time { return time.Now().Round(0).Add(d.ahead) }

func (d *deployment) stopFull() (err error) {
	for _, n := range d.full {
		err = errors.Join(err, n.Stop())
	}
	return err
}

func (d *deployment) startFull(ctx context.Context) (err error) {
	for _, n := range d.full {
		err = errors.Join(err, n.Start(ctx))
	}
	return err
}

func (d *deployment) printLogs(out io.Writer) {
	for _, n := range d.instances() {
		text := n.Log()
		_, _ = fmt.Fprintf(out, "The log of %s, at %s, ends:\n%s\n", n.name, n.Addr, text[max(0, len(text)-3000):])
	}
}

// populate defines the sum board and the referral tree, and leaves a checkpoint
// for later ones to replace.
func (d *deployment) populate(ctx context.Context, random *rand.Rand) error {
	var tree []naive.Event
	for i := 1; i < members; i++ {
		tree = append(tree, naive.Event{ID: "join-" + member(i), Type: "referral", UserID: member(i), ReferrerID: member(random.IntN(i))})
	}
	d.expect(tree)
	first := d.full[0]
	return errors.Join(
		first.DefineBoard(ctx, sumBoard, string(encode(d.boards[sumBoard]))),
		first.post(ctx, tree).Err, first.refresh(ctx).Err, first.Stop(), first.Start(ctx))
}
