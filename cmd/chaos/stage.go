package main

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"log"
	mathrand "math/rand/v2"
	"net/http"
	"slices"
	"time"

	"github.com/segmentio/kafka-go"
	"github.com/twmb/franz-go/pkg/kfake"

	"leaderboard/internal/adapter/jwtauth"
	"leaderboard/internal/adapter/sqlstore"
	"leaderboard/internal/app/access"
	"leaderboard/internal/domain/event"
	"leaderboard/internal/testkit/localserver"
	"leaderboard/internal/testkit/naive"
)

const (
	inbox  = "leaderboard.inbox"
	admin  = "chaos"
	diskMB = 192
)

// A stage is every server of a run.
type stage struct {
	binary   string
	postgres *localserver.Postgres
	database string
	redis    *localserver.RedisCluster
	kafka    *localserver.Kafka
	// fleet is on Postgres, Redis and Kafka; solo is on SQLite.
	fleet, solo *site

	zone    string
	secret  string
	tokens  map[string]string
	closers []func() error
}

// A site is the instances that share a log, and what the driver knows of it.
type site struct {
	full []*node
	// reader and producer are nil on SQLite.
	reader   *node
	producer *kafka.Writer
	open     func() (*sqlstore.DB, error)

	*oracle
	history *history
	rounds  int
}

func (s *site) nodes() []*node {
	if s.reader == nil {
		return s.full
	}
	return append(slices.Clone(s.full), s.reader)
}

func (s *site) printLogs(out io.Writer) {
	for _, n := range s.nodes() {
		text := n.Log()
		_, _ = fmt.Fprintf(out, "The log of %s ends:\n%s\n", n.name, text[max(0, len(text)-3000):])
	}
}

func (s *stage) close() (err error) {
	for _, closer := range slices.Backward(s.closers) {
		err = errors.Join(err, closer())
	}
	return err
}

func (s *stage) open(ctx context.Context, random *mathrand.Rand) error {
	ctx, cancel := context.WithTimeout(ctx, 2*patience)
	defer cancel()
	// It is about noon in this zone, so no period ends during a run.
	s.zone, s.secret = fmt.Sprintf("Etc/GMT%+d", time.Now().UTC().Hour()-12), rand.Text()+rand.Text()
	return inOrder(ctx, s.mintTokens, s.startServers, s.startFleet, s.startSolo,
		func(ctx context.Context) error { return s.fleet.populate(ctx, random) },
		func(ctx context.Context) error { return s.solo.populate(ctx, random) })
}

func (s *stage) mintTokens(context.Context) (err error) {
	settings := jwtauth.Settings{Secret: s.secret, SubjectClaim: "sub", RoleClaim: "role", RolesClaim: "roles"}
	callers := []access.Caller{{ID: admin, Role: access.Admin}}
	for i := range members {
		callers = append(callers, access.Caller{ID: event.MemberID(member(i)), Role: access.User})
	}
	s.tokens = map[string]string{}
	for _, caller := range callers {
		if s.tokens[string(caller.ID)], err = jwtauth.Mint(settings, caller, time.Now().Add(24*time.Hour)); err != nil {
			return err
		}
	}
	return nil
}

func (s *stage) startServers(ctx context.Context) (err error) {
	if s.postgres, err = localserver.StartPostgres(ctx); err != nil {
		return err
	}
	s.closers = append(s.closers, s.postgres.Close)
	if s.redis, err = localserver.StartRedisCluster(ctx); err != nil {
		return err
	}
	s.closers = append(s.closers, s.redis.Close)
	if s.kafka, err = localserver.StartKafka(kfake.SeedTopics(4, inbox, "leaderboard.events")); err != nil {
		return err
	}
	s.closers = append(s.closers, s.kafka.Close)
	s.database, err = s.postgres.CreateDatabase(ctx)
	return err
}

func (s *stage) newNode(name string, env ...string) (*node, error) {
	service, err := localserver.NewService(s.binary, "serve", append(env, "JWT_SECRET="+s.secret, "TIME_ZONE="+s.zone)...)
	if err != nil {
		return nil, err
	}
	s.closers = append(s.closers, service.Close)
	return &node{Service: service, name: name, tokens: s.tokens}, nil
}

func (s *stage) startFleet(ctx context.Context) error {
	var nodes []*node
	for i, role := range []string{"full", "full", "reader"} {
		name := fmt.Sprintf("%s-%d", role, i+1)
		n, err := s.newNode(name, "ROLE="+role, "DATABASE_URL="+s.database+"&application_name="+name,
			"REDIS_URL="+s.redis.URL(), "REDIS_CLUSTER=true", "KAFKA_BROKERS="+s.kafka.Addr)
		if err == nil {
			err = n.start(ctx)
		}
		if err != nil {
			return err
		}
		nodes = append(nodes, n)
	}
	s.fleet = &site{
		full: nodes[:2], reader: nodes[2], open: postgresAt(s.database), oracle: newOracle(s.zone), history: newHistory(),
		producer: &kafka.Writer{
			Addr: kafka.TCP(s.kafka.Addr), Topic: inbox, RequiredAcks: kafka.RequireAll, BatchSize: 1, MaxAttempts: 1,
			Transport: &kafka.Transport{MetadataTTL: 500 * time.Millisecond},
		},
	}
	s.closers = append(s.closers, s.fleet.producer.Close)
	return nil
}

func postgresAt(url string) func() (*sqlstore.DB, error) {
	return func() (*sqlstore.DB, error) { return sqlstore.OpenPostgres(url, 1) }
}

func (s *stage) startSolo(ctx context.Context) error {
	n, err := s.newNode("sqlite", "DATA_DIR="+localserver.DiskFolder)
	if err != nil {
		return err
	}
	if err := n.MountDisk(diskMB); err != nil {
		log.Println("a file size limit stands in for SQLite's full disk:", err)
	}
	s.solo = &site{
		full: []*node{n}, oracle: newOracle(s.zone), history: newHistory(),
		open: func() (*sqlstore.DB, error) { return sqlstore.OpenSQLite(n.Disk()) },
	}
	return n.start(ctx)
}

// populate defines the sum board and the referral tree, and leaves a checkpoint
// for later ones to replace.
func (s *site) populate(ctx context.Context, random *mathrand.Rand) error {
	var tree []naive.Event
	for i := 1; i < members; i++ {
		tree = append(tree, naive.Event{ID: "join-" + member(i), Type: "referral", UserID: member(i), ReferrerID: member(random.IntN(i))})
	}
	s.owe(tree)
	first := s.full[0]
	return errors.Join(
		first.call(ctx, request{method: http.MethodPut, path: "/boards/" + sumBoard, body: encode(s.boards[sumBoard])}).err,
		first.post(ctx, tree).err, first.refresh(ctx), first.Stop(), first.start(ctx))
}
