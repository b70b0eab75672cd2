package testkit

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/golang-jwt/jwt/v5"
	"github.com/twmb/franz-go/pkg/kfake"

	"leaderboard/internal/testkit/localserver"
)

// InboxTopic is where the service reads events from by default.
const InboxTopic = "leaderboard.inbox"

// An Environment owns the servers of one run of a driver. The caller must Close it.
type Environment struct {
	Secret string
	// Zone is the service's TIME_ZONE, in which no period ends during a run.
	Zone *time.Location

	// These are empty until StartPostgres and StartKafka set them.
	Postgres    *localserver.Postgres
	DatabaseURL string
	Kafka       *localserver.Kafka

	closers []func() error
}

// NewEnvironment starts nothing.
func NewEnvironment() *Environment {
	return &Environment{Secret: rand.Text() + rand.Text(), Zone: earlyMorningZone(time.Now())}
}

// earlyMorningZone is a zone where it is between one and two in the morning.
// The Etc/GMT names give the offset west.
func earlyMorningZone(now time.Time) *time.Location {
	west := (now.UTC().Hour()+10)%24 - 11
	return time.FixedZone(fmt.Sprintf("Etc/GMT%+d", west), -west*3600)
}

// OnClose adds a step to Close, which runs the latest first.
func (e *Environment) OnClose(closer func() error) { e.closers = append(e.closers, closer) }

// Close ends every server and removes its files.
func (e *Environment) Close() (err error) {
	for _, closer := range slices.Backward(e.closers) {
		err = errors.Join(err, closer())
	}
	return err
}

// Token is good for two days. The role is empty for a member.
func (e *Environment) Token(subject, role string) string {
	claims := jwt.MapClaims{"sub": subject, "exp": time.Now().Add(48 * time.Hour).Unix()}
	if role != "" {
		claims["role"] = role
	}
	return Sign(e.Secret, claims)
}

// StartPostgres starts a server with one empty database. Settings are "name=value".
func (e *Environment) StartPostgres(ctx context.Context, settings ...string) (err error) {
	e.Postgres, err = localserver.StartPostgres(ctx, settings...)
	if err != nil {
		return err
	}
	e.OnClose(e.Postgres.Close)
	e.DatabaseURL, err = e.Postgres.CreateDatabase(ctx)
	return err
}

// StartKafka starts a broker with the service's two default topics.
func (e *Environment) StartKafka(partitions int32) (err error) {
	e.Kafka, err = localserver.StartKafka(kfake.SeedTopics(partitions, InboxTopic, "leaderboard.events"))
	if err == nil {
		e.OnClose(e.Kafka.Close)
	}
	return err
}

// NewService prepares a program with the environment's secret and zone, and does
// not start it. Its client is an admin.
func (e *Environment) NewService(path, command string, env ...string) (*Service, error) {
	service, err := NewService(path, command, append(env, "JWT_SECRET="+e.Secret, "TIME_ZONE="+e.Zone.String())...)
	if err != nil {
		return nil, err
	}
	e.OnClose(service.Close)
	service.Token = e.Token("driver", "admin")
	return service, nil
}
