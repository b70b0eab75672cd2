package main

import (
	"context"
	"errors"
	"fmt"
	"time"
)

func (s *bench) refresh(ctx context.Context) (time.Duration, error) {
	return timed(func() error { return s.service.Refresh(ctx).Err })
}

// refresh times the refresh of the three team boards after a batch of plantings,
// and compares my-rank's p99 during it with its p99 just before. The floor's
// shows how much of a rise comes only from sharing the cores.
func refresh(ctx context.Context, s *bench) (r result, err error) {
	probes := s.probes(myRank, teamBoard, true)
	floor, err := s.floorLoad(ctx, "on the floor", probes)
	if err != nil {
		return r, err
	}
	paced := s.readLoad("at "+formatCount(steadyReads)+" reads/s", probes)
	paced.perSecond = steadyReads
	loads, rounds := []*load{s.readLoad("at full load", probes), paced, floor}, 5*s.Rounds
	quiet, busy := make([]stats, len(loads)), make([]stats, len(loads))
	if err := s.service.Refresh(ctx).Err; err != nil {
		return r, err
	}
	for range rounds {
		changed := s.sendRandomScores(ctx, teamBoard)
		took, refreshed := s.refresh(ctx)
		r.took, err = r.took+took/time.Duration(rounds), errors.Join(changed, refreshed)
		for i := 0; i < len(loads) && err == nil; i++ {
			changed := s.sendRandomScores(ctx, teamBoard)
			before, read := loads[i].runFor(ctx, s.Duration/10)
			during, readAgain := loads[i].runDuring(ctx, func() error { return s.service.Refresh(ctx).Err })
			err = errors.Join(changed, read, readAgain, before.err(), during.err())
			quiet[i].add(before)
			busy[i].add(during)
		}
		if err != nil {
			return result{}, err
		}
	}
	for i, l := range loads {
		before, during := quiet[i].percentile(99), busy[i].percentile(99)
		r.note(fmt.Sprintf("read p99 %s goes from %s to %s (%s ×)", l.name, formatDuration(before), formatDuration(during), formatRatio(during.Seconds(), before.Seconds())))
	}
	return r, nil
}

// fillHistory sends as many plantings as there are members, spread evenly over
// the past months, and times the refresh that stores their periods.
func fillHistory(ctx context.Context, s *bench) (r result, err error) {
	c, now := s.community, time.Now().In(s.Zone)
	end := time.Date(now.Year(), now.Month(), 1, 0, 0, 0, 0, s.Zone)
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
	r.took, err = s.refresh(ctx)
	if err != nil {
		return result{}, err
	}
	r.note(fmt.Sprintf("%d months from %s events, sent in %s", historyMonths, formatCount(float64(s.Members)), formatDuration(sending)))
	return r, s.verify(ctx, "monthly", "?period="+checked, c.ranking(teamBoard))
}
