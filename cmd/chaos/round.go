package main

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"leaderboard/internal/testkit/naive"
)

// A round is one fault under traffic, and the checks after it.
type round struct {
	*stage
	fault
	traffic
	site   *site
	random *rand.Rand
	verify bool

	// struck and healed bound the fault.
	struck, healed time.Time
	recovery       time.Duration
	// abandoned is the log that a restore replaced, and backupEnd where the two part.
	abandoned *history
	backupEnd int64
	// owed is the round's events that must count; undone counts those that a restore took.
	owed   []naive.Event
	undone int
}

func (s *stage) newRound(f fault, random *rand.Rand) *round {
	r := &round{stage: s, fault: f, site: s.fleet, random: rand.New(rand.NewPCG(random.Uint64(), 0))}
	if f.sqlite {
		r.site = s.solo
	}
	r.floors = map[*node]int64{}
	return r
}

// linger lets traffic run for between once and twice as long as least.
func (r *round) linger(least time.Duration) {
	time.Sleep(least + time.Duration(r.random.Int64N(int64(least))))
}

func (r *round) play(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, 5*patience)
	defer cancel()
	stop := r.startTraffic(ctx)
	r.linger(120 * time.Millisecond)
	r.struck = time.Now()
	err := r.inject(r, ctx)
	r.healed = time.Now()
	if err == nil {
		err = r.awaitHealth(ctx)
	}
	if err != nil {
		cancel()
	}
	time.Sleep(2 * writeEvery)
	stop()
	if err != nil {
		return err
	}
	return inOrder(ctx, r.checkReplies, r.checkLog, r.checkBoards, r.checkReads, r.checkRepeats, r.checkReplay)
}

func (r *round) awaitHealth(ctx context.Context) error {
	return eventually(ctx, "every instance to be healthy", func() (err error) {
		for _, n := range r.site.nodes() {
			err = errors.Join(err, n.healthy(ctx))
		}
		return err
	})
}

func (r *round) checkReplies(context.Context) error {
	if r.optional && r.fullRefusal != nil {
		return fmt.Errorf("a full instance failed for want of an optional server: %w", r.fullRefusal)
	}
	return r.broken
}

// checkLog finds each acknowledged event in the log, by the position in its reply.
func (r *round) checkLog(ctx context.Context) error {
	h := r.site.history
	var unreadable error
	err := eventually(ctx, "the events that Kafka acknowledged", func() error {
		unreadable = h.follow(ctx, r.site.open)
		for _, b := range r.batches {
			if unreadable == nil && b.position == 0 && h.positions[b.events[0].ID] == 0 {
				return fmt.Errorf("event %s is not in the log", b.events[0].ID)
			}
		}
		return nil
	})
	if err := errors.Join(unreadable, err); err != nil {
		return err
	}
	for _, b := range r.batches {
		for _, e := range b.events {
			r.site.sent[e.ID] = e
			switch at := h.positions[e.ID]; {
			case at != 0 && (b.position == 0 || at <= b.position):
				r.owed = append(r.owed, e)
			case at == 0 && b.position != 0 && r.abandoned != nil && r.abandoned.positions[e.ID] > r.backupEnd:
				r.undone++
			default:
				return fmt.Errorf("event %s was acknowledged at position %d, but is at %d (0 is nowhere)", e.ID, b.position, at)
			}
		}
	}
	r.site.owe(r.owed)
	return nil
}

// checkBoards compares every instance with the recomputation from all that is owed.
// An instance may take its time to answer, but its first answer must be right.
func (r *round) checkBoards(ctx context.Context) error {
	refresher := pick(r.random, r.site.full)
	if err := eventually(ctx, "a refresh", func() error { return refresher.refresh(ctx) }); err != nil {
		return err
	}
	for _, slug := range []string{teamBoard, sumBoard} {
		want := r.site.rank(&r.site.owed, slug)
		for _, n := range r.site.nodes() {
			for _, q := range []question{{slug, member(r.random.IntN(members))}, {board: slug}} {
				var answer reply
				err := eventually(ctx, "a current read", func() error {
					answer = n.call(ctx, q.request(r.site.history.length()))
					return answer.err
				})
				if err == nil {
					err = q.compare(answer, want)
				}
				if err != nil {
					return fmt.Errorf("after recovery, %s at position %d: %w", n.name, answer.position, err)
				}
			}
		}
	}
	r.recovery = time.Since(r.healed)
	return nil
}

// checkReads allows a read around a restore to be of either log.
func (r *round) checkReads(context.Context) error {
	wrong := r.site.misfits(r.site.history, r.sightings)
	if r.abandoned != nil {
		wrong = r.site.misfits(r.abandoned, wrong)
	} else if i := slices.IndexFunc(r.sightings, func(s sighting) bool { return s.position < s.floor }); i >= 0 {
		s := r.sightings[i]
		return fmt.Errorf("%s answered from position %d after %d was acknowledged", s.node, s.position, s.floor)
	}
	if len(wrong) > 0 {
		return fmt.Errorf("%d wrong reads; %s at position %d: %w", len(wrong), wrong[0].node, wrong[0].position, wrong[0].err)
	}
	return nil
}

func (r *round) checkRepeats(ctx context.Context) error {
	var got receipt
	err := eventually(ctx, "a repeated write", func() (err error) {
		got, err = decode[receipt](pick(r.random, r.site.full).post(ctx, r.owed))
		return err
	})
	if err == nil && got != (receipt{Duplicates: len(r.owed)}) {
		return fmt.Errorf("sending %d counted events again gave %+v", len(r.owed), got)
	}
	return err
}

func (r *round) checkReplay(ctx context.Context) (err error) {
	for _, n := range r.site.full {
		if r.verify {
			err = errors.Join(err, n.verify(ctx))
		}
	}
	return err
}
