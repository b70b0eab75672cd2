package testkit

import (
	"context"
	"time"

	"leaderboard/internal/testkit/localserver"
)

// A Service is a program that listens on HTTP_ADDR and answers /health/ready,
// and a client of it.
type Service struct {
	*localserver.Process
	Client
	// Addr is its host and port.
	Addr         string
	StartTimeout time.Duration
}

// NewService prepares a service and does not start it. It inherits no
// environment, so it cannot reach a store that the user's shell names. The
// caller must Close it.
func NewService(path, command string, env ...string) (*Service, error) {
	addr, err := localserver.FreeAddr()
	if err != nil {
		return nil, err
	}
	s := &Service{Client: Client{URL: "http://" + addr.String()}, Addr: addr.String(), StartTimeout: time.Minute}
	s.Process, err = localserver.NewProcess(localserver.Spec{
		Path: path, Args: []string{command}, Env: append([]string{"HTTP_ADDR=" + s.Addr}, env...),
		Ready: func(ctx context.Context) error { return s.As("").Get(ctx, "/health/ready").Err },
	})
	return s, err
}

// Start runs the program and returns when it is ready.
func (s *Service) Start(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, s.StartTimeout)
	defer cancel()
	return s.Process.Start(ctx)
}
