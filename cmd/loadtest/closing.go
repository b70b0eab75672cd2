package main

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"time"
)

// closing defines a season that holds every score and is about to end, and times
// from its end until it is stored whole, under a steady flow of reads and writes.
func closing(ctx context.Context, s *stage) (r result, err error) {
	end := time.Now().Add(5*time.Second + time.Duration(s.community.events.Load())*time.Microsecond/2)
	season := fmt.Appendf(nil, `{"metric":%q,"formula":"sum","window":"season","startAt":"2000-01-01T00:00:00Z","endAt":%q}`,
		sumBoard.metric, end.Format(time.RFC3339Nano))
	if _, err := s.service.call(ctx, http.MethodPut, "/boards/ending", season); err != nil {
		return r, err
	}
	readers, writers := s.readLoad("service", s.probes(myRank, sumBoard, false)), s.writeLoad(teamBoard, 1, s.Connections)
	readers.perSecond, writers.perSecond = steadyWrites, steadyWrites
	if err := sleep(ctx, time.Until(end)); err != nil {
		return r, err
	}
	var written tally
	read, err := readers.runDuring(ctx, func() (err error) {
		written, err = writers.runDuring(ctx, func() error { _, err := s.refresh(ctx); return err })
		r.took = time.Since(end)
		return err
	})
	r.p99 = read.percentile(99)
	r.note(fmt.Sprintf("slowest read %s and write %s meanwhile", duration(read.percentile(100)), duration(written.percentile(100))))
	err = errors.Join(err, read.err(), written.err(), s.verify(ctx, "ending", "", s.community.ranking(sumBoard)))
	_, deleted := s.service.call(ctx, http.MethodDelete, "/boards/ending", nil)
	return r, errors.Join(err, deleted)
}

// console times the slowest of the queries behind the admin console.
func console(ctx context.Context, s *stage) (r result, err error) {
	member, slowest := memberID(0), ""
	for _, path := range []string{
		"/overview", "/boards", "/boards/daily/periods", "/leaderboard/daily/distribution", "/leaderboard/" + sumBoard.slug + "/distribution",
		"/members/" + member, "/members/" + member + "/standings", "/leaderboard/daily/users/" + member + "/team",
		"/leaderboard/daily/users/" + member + "/history", "/virtual-accounts", "/rejected-events", "/audit",
	} {
		took, err := timed(func() error { _, err := s.service.call(ctx, http.MethodGet, path, nil); return err })
		if err != nil {
			return r, err
		}
		if took > r.took {
			r.took, slowest = took, path
		}
	}
	r.note("the slowest is " + slowest)
	return r, nil
}
