package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"net/http"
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
