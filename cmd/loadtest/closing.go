package main

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"time"
)

// defineEnding defines a season that holds every score of the sum board, and
// returns its end, which is soon after it has been built.
func (s *bench) defineEnding(ctx context.Context, slug string) (time.Time, error) {
	end := time.Now().Add(5*time.Second + time.Duration(s.community.events.Load())*time.Microsecond/2)
	return end, s.service.DefineBoard(ctx, slug, fmt.Sprintf(`{"metric":%q,"formula":"sum","window":"season","startAt":"2000-01-01T00:00:00Z","endAt":%q}`,
		sumBoard.metric, end.Format(time.RFC3339Nano)))
}

// closing times a season from its end until it is stored whole, under a steady
// flow of reads and writes.
func closing(ctx context.Context, s *bench) (r result, err error) {
	end, err := s.defineEnding(ctx, "ending")
	if err != nil {
		return r, err
	}
	readers, writers := s.readLoad("service", s.probes(myRank, sumBoard, false)), s.writeLoad(teamBoard, 1, s.Connections)
	readers.perSecond, writers.perSecond = steadyWrites, steadyWrites
	if err := sleep(ctx, time.Until(end)); err != nil {
		return r, err
	}
	var written stats
	read, err := readers.runDuring(ctx, func() (err error) {
		written, err = writers.runDuring(ctx, func() error { return s.service.Refresh(ctx).Err })
		r.took = time.Since(end)
		return err
	})
	r.p99 = read.percentile(99)
	r.note(fmt.Sprintf("slowest read %s and write %s meanwhile", formatDuration(read.percentile(100)), formatDuration(written.percentile(100))))
	err = errors.Join(err, read.err(), written.err(), s.verify(ctx, "ending", "", s.community.ranking(sumBoard)))
	return r, errors.Join(err, s.service.Call(ctx, http.MethodDelete, "/boards/ending?discardFinal=true", nil).Err)
}
