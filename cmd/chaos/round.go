package main

import (
	"context"
	"errors"
	"math/rand/v2"
	"time"

	"leaderboard/internal/testkit"
	"leaderboard/internal/testkit/naive"
)

// trafficLead is the least time that traffic runs before a fault.
const trafficLead = 120 * time.Millisecond

// A round is one fault under traffic, and the checks after it.
type round struct {
	*servers
	fault
	traffic
	deployment *deployment
	random     *rand.Rand
	// verify ends the round with a replay, and last with a check of all the webhooks.
	verify, last bool
	// contest is nil unless a period ends during the fault.
	contest *testkit.Contest

	injectedAt, removedAt time.Time
	recovery              time.Duration
	// replaced is the log that a restore replaced, and backupEnd the
	// last position that it shares with the backup.
	replaced  *storedLog
	backupEnd int64
	// expected is the round's events that must count; undone counts those that a restore took.
	expected []naive.Event
	undone   int
}

func (s *servers) newRound(f fault, random *rand.Rand) *round {
	r := &round{servers: s, fault: f, deployment: s.onPostgres, random: rand.New(rand.NewPCG(random.Uint64(), 0))}
	if f.sqlite {
		r.deployment = s.onSQLite
	}
	r.acknowledged = map[*instance]int64{}
	return r
}

// letTrafficRun waits for between once and twice as long as least.
func (r *round) letTrafficRun(least time.Duration) {
	time.Sleep(least + time.Duration(r.random.Int64N(int64(least))))
}

func (r *round) run(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, 5*timeout)
	defer cancel()
	if r.periodEnds {
		if err := r.approachPeriodEnd(ctx); err != nil {
			return err
		}
	}
	stop := r.startTraffic(ctx)
	r.letTrafficRun(trafficLead)
	r.injectedAt = time.Now()
	err := r.inject(r, ctx)
	r.removedAt = time.Now()
	if err == nil {
		err = r.awaitHealth(ctx)
	}
	if err != nil {
		cancel()
	}
	if r.contest != nil {
		time.Sleep(r.contest.End.Sub(r.deployment.now()))
	}
	time.Sleep(2 * writeEvery)
	stop()
	if err != nil {
		return err
	}
	return inOrder(ctx, r.checkReplies, r.checkLog, r.checkBoards, r.checkReads, r.checkRepeats, r.checkContest, r.checkReplay, r.checkWebhooks, r.deleteContest)
}

func (r *round) awaitHealth(ctx context.Context) error {
	return testkit.Eventually(ctx, timeout, "every instance to be healthy", func() (err error) {
		for _, n := range r.deployment.instances() {
			err = errors.Join(err, n.healthy(ctx))
		}
		return err
	})
}
