package main

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net/http"
	"os"
	"slices"
	"time"

	"github.com/golang-jwt/jwt/v5"
	"github.com/jackc/pgx/v5"
	"golang.org/x/sync/errgroup"

	"leaderboard/internal/testkit/localserver"
)

// A stage is a running set-up.
type stage struct {
	*options
	community *community
	secret    string
	zone      *time.Location
	database  string // empty on SQLite
	// settings is what a set-up adds to the service's environment.
	settings  []string
	loading   time.Duration
	brokers   string     // empty but in the Kafka set-up
	chain     *madeChain // nil but in the chain set-up
	zones     string     // empty but in the endurance set-up
	reader    *server    // nil until a scenario needs it
	service   *server
	floor     *server
	peer      *podium  // nil until a scenario needs it
	appendLog *bareLog // likewise
	cleanups  []func() error
}

func (s *stage) open(ctx context.Context, setup setup) error {
	s.secret, s.zone = rand.Text()+rand.Text(), earlyMorningZone(time.Now())
	if s.Store == "postgres" {
		postgres, err := localserver.StartPostgres(ctx, s.Setting...)
		if err != nil {
			return fmt.Errorf("%w (--store sqlite needs no server)", err)
		}
		s.cleanups = append(s.cleanups, postgres.Close)
		if s.database, err = postgres.CreateDatabase(ctx); err != nil {
			return err
		}
	}
	if setup.beside != nil {
		if err := setup.beside(s, ctx); err != nil {
			return err
		}
	}
	self, err := os.Executable()
	if err != nil {
		return err
	}
	if s.floor, err = startServer(ctx, self, floorArgument, "", "JWT_SECRET="+s.secret); err != nil {
		return err
	}
	s.cleanups = append(s.cleanups, s.floor.process.Close)
	if s.service, err = s.startInstance(ctx); err != nil {
		return err
	}
	s.cleanups = append(s.cleanups, s.service.process.Close)
	if s.loading, err = timed(func() error { return setup.load(ctx, s) }); err != nil {
		return err
	}
	return s.settle(ctx)
}

func (s *stage) close() error {
	var failures error
	for _, cleanup := range slices.Backward(s.cleanups) {
		failures = errors.Join(failures, cleanup())
	}
	return failures
}

// startInstance runs the service as shipped, with rate limits on but out of reach.
func (s *stage) startInstance(ctx context.Context, env ...string) (*server, error) {
	return startServer(ctx, s.Binary, "serve", s.token("loadtest", "admin"), append(slices.Concat(env, s.settings),
		"DATABASE_URL="+s.database, "DATA_DIR=data", "JWT_SECRET="+s.secret, "TIME_ZONE="+s.zone.String(),
		"RATE_LIMIT_PUBLIC=100000000", "RATE_LIMIT_USER=100000000")...)
}

// earlyMorningZone is a zone where it is between one and two in the morning,
// so that no period ends during a run. These names give the offset west.
func earlyMorningZone(now time.Time) *time.Location {
	west := (now.UTC().Hour()+10)%24 - 11
	return time.FixedZone(fmt.Sprintf("Etc/GMT%+d", west), -west*3600)
}

// settle does now the upkeep that a bulk load leaves Postgres to do during some later turn.
func (s *stage) settle(ctx context.Context) error {
	if s.database == "" {
		return nil
	}
	db, err := pgx.Connect(ctx, s.database)
	if err != nil {
		return err
	}
	if _, err = db.Exec(ctx, "VACUUM ANALYZE"); err == nil {
		_, err = db.Exec(ctx, "CHECKPOINT")
	}
	return errors.Join(err, db.Close(ctx))
}

type claims struct {
	jwt.RegisteredClaims
	Role string `json:"role,omitempty"`
}

func (s *stage) token(subject, role string) string {
	expiry := jwt.NewNumericDate(time.Now().Add(48 * time.Hour))
	signed, err := jwt.NewWithClaims(jwt.SigningMethodHS256, claims{jwt.RegisteredClaims{Subject: subject, ExpiresAt: expiry}, role}).
		SignedString([]byte(s.secret))
	if err != nil {
		panic(err) // HS256 signs any bytes.
	}
	return signed
}

// inBatches builds JSON arrays of n items in order, and delivers a few at a time.
func inBatches(ctx context.Context, n int, item func(b []byte, i int) []byte,
	deliver func(ctx context.Context, list []byte, size int) error,
) error {
	group, active := errgroup.WithContext(ctx)
	group.SetLimit(batchConnections)
	for first := 0; first < n && active.Err() == nil; first += batchSize {
		size := min(batchSize, n-first)
		list := appendList(make([]byte, 0, 256*size), size, func(b []byte, i int) []byte { return item(b, first+i) })
		group.Go(func() error { return deliver(ctx, list, size) })
	}
	return errors.Join(group.Wait(), ctx.Err())
}

// send returns when the service has accepted all n events.
func (s *stage) send(ctx context.Context, n int, event func(b []byte, i int) []byte) error {
	return inBatches(ctx, n, event, func(ctx context.Context, list []byte, size int) error {
		return s.service.expect(ctx, http.MethodPost, "/events", list, holds("accepted", size))
	})
}

func (s *stage) define(ctx context.Context, slug, definition string) error {
	_, err := s.service.call(ctx, http.MethodPut, "/boards/"+slug, []byte(definition))
	return err
}

// verify compares the standings of the leader and some members at random with
// the driver's own ranking.
func (s *stage) verify(ctx context.Context, slug, query string, want ranking) error {
	for i, member := 0, want.leader; i < 20 && len(want.members) > 0; i, member = i+1, want.draw() {
		e := want.expect(member, 0)
		path := "/leaderboard/" + slug + "/users/" + s.memberID(member) + query
		if err := s.service.expect(ctx, http.MethodGet, path, nil, e.met); err != nil {
			return fmt.Errorf("want rank %d and score %d: %w", e.rank, e.score, err)
		}
	}
	return nil
}
