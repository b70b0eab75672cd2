package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/segmentio/kafka-go"

	"leaderboard/internal/adapter/sqlstore"
	"leaderboard/internal/testkit"
	"leaderboard/internal/testkit/localserver"
)

const diskMB = 192

// servers is everything that a run has started.
type servers struct {
	*testkit.Environment
	binary string
	// clocks is the folder of the files that step the instances' clocks.
	clocks string
	redis  *localserver.RedisCluster
	// onPostgres also uses Redis and Kafka.
	onPostgres, onSQLite *deployment
}

func (s *servers) start(ctx context.Context, random *rand.Rand) error {
	ctx, cancel := context.WithTimeout(ctx, 2*timeout)
	defer cancel()
	if err := inOrder(ctx, s.startStores, s.startOnPostgres, s.startOnSQLite); err != nil {
		return err
	}
	return errors.Join(s.onPostgres.populate(ctx, random), s.onSQLite.populate(ctx, random))
}

func (s *servers) startStores(ctx context.Context) (err error) {
	s.clocks, err = os.MkdirTemp("", "clocks")
	if err != nil {
		return err
	}
	s.OnClose(func() error { return os.RemoveAll(s.clocks) })
	s.redis, err = localserver.StartRedisCluster(ctx)
	if err != nil {
		return err
	}
	s.OnClose(s.redis.Close)
	return errors.Join(s.StartPostgres(ctx), s.StartKafka(4))
}

func (s *servers) newDeployment(name string) (*deployment, error) {
	webhooks, err := s.StartReceiver()
	return &deployment{clockFile: filepath.Join(s.clocks, name), webhooks: webhooks, oracle: newOracle(s.Zone.String()), stored: newStoredLog()}, err
}

func (s *servers) newInstance(d *deployment, name string, env ...string) (*instance, error) {
	service, err := s.NewService(s.binary, "serve", slices.Concat(env, d.webhooks.Settings, []string{"CLOCK_STEP_FILE=" + d.clockFile})...)
	if err != nil {
		return nil, err
	}
	service.Timeout, service.StartTimeout = requestTimeout, timeout
	return &instance{Service: service, name: name}, nil
}

func (s *servers) startOnPostgres(ctx context.Context) error {
	d, err := s.newDeployment("postgres")
	if err != nil {
		return err
	}
	var instances []*instance
	for i, role := range []string{"full", "full", "reader"} {
		name := fmt.Sprintf("%s-%d", role, i+1)
		n, err := s.newInstance(d, name, "ROLE="+role, "DATABASE_URL="+s.DatabaseURL+"&application_name="+name,
			"REDIS_URL="+s.redis.URL(), "REDIS_CLUSTER=true", "KAFKA_BROKERS="+s.Kafka.Addr)
		if err == nil {
			err = n.Start(ctx)
		}
		if err != nil {
			return err
		}
		instances = append(instances, n)
	}
	d.full, d.reader, d.open = instances[:2], instances[2], postgresAt(s.DatabaseURL)
	d.producer = &kafka.Writer{
		Addr: kafka.TCP(s.Kafka.Addr), Topic: testkit.InboxTopic, RequiredAcks: kafka.RequireAll, BatchSize: 1, MaxAttempts: 1,
		Transport: &kafka.Transport{MetadataTTL: 500 * time.Millisecond},
	}
	s.onPostgres = d
	s.OnClose(d.producer.Close)
	return nil
}

func postgresAt(url string) func() (*sqlstore.DB, error) {
	return func() (*sqlstore.DB, error) { return sqlstore.OpenPostgres(url, 1) }
}

func (s *servers) startOnSQLite(ctx context.Context) error {
	d, err := s.newDeployment("sqlite")
	if err != nil {
		return err
	}
	n, err := s.newInstance(d, "sqlite", "DATA_DIR="+localserver.DiskFolder)
	if err != nil {
		return err
	}
	if err := n.MountDisk(diskMB); err != nil {
		log.Println("a file size limit stands in for SQLite's full disk:", err)
	}
	d.full, d.open = []*instance{n}, func() (*sqlstore.DB, error) { return sqlstore.OpenSQLite(n.Disk()) }
	s.onSQLite = d
	return n.Start(ctx)
}
