package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"net/http"
	"time"
)

const historyMonths = 18

// startUp times a restart until ranks are right, after a crash and after a clean stop.
func startUp(boards ...board) measure {
	return func(ctx context.Context, s *stage) (r result, err error) {
		truths := make([]ranking, len(boards))
		for i, b := range boards {
			truths[i] = s.community.ranking(b)
		}
		start := func() error {
			err := s.service.start(ctx)
			for i := 0; i < len(boards) && err == nil; i++ {
				err = s.verify(ctx, boards[i].slug, "", truths[i])
			}
			return err
		}
		process := s.service.process
		loaded, err := residentMB(process.PID())
		if err := errors.Join(err, process.Kill()); err != nil {
			return r, err
		}
		afterCrash, err := timed(start)
		if err := errors.Join(err, process.Stop()); err != nil {
			return r, err
		}
		if r.took, err = timed(start); err != nil {
			return result{}, err
		}
		started, err := residentMB(process.PID())
		r.note(whole(float64(s.community.events.Load())) + " events, loaded in " + duration(s.loading))
		r.note(duration(afterCrash) + " after a kill")
		r.note(fmt.Sprintf("resident %s MB once started, %s MB before the restarts", whole(started), whole(loaded)))
		return r, err
	}
}

// newBoard times a definition that ranks as like does, until its ranks are right.
func newBoard(like board, definition string) measure {
	return func(ctx context.Context, s *stage) (r result, err error) {
		truth := s.community.ranking(like)
		r.took, err = timed(func() error {
			if err := s.define(ctx, "added", definition); err != nil {
				return err
			}
			return s.verify(ctx, "added", "", truth)
		})
		r.note("over " + whole(float64(s.community.events.Load())) + " events")
		_, deleted := s.service.call(ctx, http.MethodDelete, "/boards/added", nil)
		return r, errors.Join(err, deleted)
	}
}

func (s *stage) refresh(ctx context.Context) (time.Duration, error) {
	return timed(func() error {
		_, err := s.service.call(ctx, http.MethodPost, "/leaderboard/config/refresh", nil)
		return err
	})
}

// refresh times the refresh of the three team boards after a batch of
// plantings, alone and under reads, and compares read p99 during it with read
// p99 just before.
func refresh(ctx context.Context, s *stage) (r result, err error) {
	if _, err := s.refresh(ctx); err != nil {
		return r, err
	}
	var alone, quiet, busy tally
	change := func() error {
		return s.send(ctx, batchSize, func(b []byte, _ int) []byte {
			return s.community.appendAnyScore(b, teamBoard, s.community.rng)
		})
	}
	readers := s.readLoad("service", s.probes(myRank, teamBoard, true))
	rounds := 2 * s.Rounds
	for range rounds {
		changed := change()
		took, refreshed := s.refresh(ctx)
		alone.elapsed += took
		changedAgain := change()
		before, read := readers.runFor(ctx, s.Duration/2)
		during, readAgain := readers.runDuring(ctx, func() error { _, err := s.refresh(ctx); return err })
		if err := errors.Join(changed, refreshed, changedAgain, read, readAgain); err != nil {
			return r, err
		}
		quiet.add(before)
		busy.add(during)
	}
	r.took, r.p99 = alone.elapsed/time.Duration(rounds), busy.percentile(99)
	r.note(duration(busy.elapsed/time.Duration(rounds)) + " under reads")
	r.note(fmt.Sprintf("p99 is of my-rank meanwhile, %s × its usual %s",
		ratio(r.p99.Seconds(), quiet.percentile(99).Seconds()), duration(quiet.percentile(99))))
	return r, errors.Join(quiet.err(), busy.err())
}

// fillHistory sends as many plantings as there are members, spread evenly over
// the past months, and times the refresh that stores their periods.
func fillHistory(ctx context.Context, s *stage) (r result, err error) {
	c, now := s.community, time.Now().In(s.zone)
	end := time.Date(now.Year(), now.Month(), 1, 0, 0, 0, 0, s.zone)
	start, checked := end.AddDate(0, -historyMonths, 0), end.AddDate(0, -historyMonths/2, 0).Format("2006-01")
	step := end.Sub(start) / time.Duration(s.Members)
	sending, err := timed(func() error {
		return s.send(ctx, s.Members, func(b []byte, i int) []byte {
			at, member, amount := start.Add(time.Duration(i)*step), c.rng.IntN(s.Members), c.amount(c.rng)
			if at.Format("2006-01") == checked {
				c.planted[member] += amount
			}
			return c.appendScoreAt(b, teamBoard, member, amount, at.Format(time.RFC3339))
		})
	})
	if err != nil {
		return r, err
	}
	if r.took, err = s.refresh(ctx); err != nil {
		return result{}, err
	}
	r.note(fmt.Sprintf("%d months from %s events, sent in %s", historyMonths, whole(float64(s.Members)), duration(sending)))
	return r, s.verify(ctx, "monthly", "?period="+checked, c.ranking(teamBoard))
}

// export checks the score on every line.
func export(ctx context.Context, s *stage) (r result, err error) {
	want := s.community.ranking(sumBoard).ascending
	left := len(want)
	r.took, err = timed(func() error {
		body, err := s.service.open(ctx, http.MethodGet, "/leaderboard/"+sumBoard.slug+"/export?format=ndjson", nil)
		if err != nil {
			return err
		}
		defer body.Close()
		lines := bufio.NewScanner(bufio.NewReaderSize(body, 1<<20))
		for lines.Scan() {
			if left--; left < 0 || number(lines.Bytes(), `"effectiveScore":`) != want[left] {
				return wrongReply(lines.Text())
			}
		}
		if left > 0 {
			return errors.Join(fmt.Errorf("the export lacks %d entries", left), lines.Err())
		}
		return lines.Err()
	})
	if err != nil {
		return result{}, err
	}
	r.rate = float64(len(want)) / r.took.Seconds()
	return r, nil
}
