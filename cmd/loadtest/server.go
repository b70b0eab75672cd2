package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os/exec"
	"strconv"
	"time"

	"leaderboard/internal/testkit/localserver"
)

const startTimeout = 15 * time.Minute

// An endpoint takes the calls whose cost to the driver does not matter.
type endpoint struct{ addr, token string }

// open returns the body of a successful reply, for the caller to close.
func (e endpoint) open(ctx context.Context, method, path string, body []byte) (io.ReadCloser, error) {
	request, err := http.NewRequestWithContext(ctx, method, "http://"+e.addr+path, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Accept-Encoding", "identity")
	request.Header.Set("Content-Type", "application/json")
	if e.token != "" {
		request.Header.Set("Authorization", "Bearer "+e.token)
	}
	// The bare transport follows no redirect, and this one uses no proxy.
	reply, err := transport.RoundTrip(request)
	if err != nil {
		return nil, fmt.Errorf("%s %s: %w", method, path, err)
	}
	if reply.StatusCode >= http.StatusMultipleChoices {
		defer reply.Body.Close()
		text, err := io.ReadAll(reply.Body)
		return nil, errors.Join(fmt.Errorf("%s %s: %s: %.300s", method, path, reply.Status, text), err)
	}
	return reply.Body, nil
}

var transport = &http.Transport{MaxIdleConnsPerHost: batchConnections}

func (e endpoint) call(ctx context.Context, method, path string, body []byte) ([]byte, error) {
	reply, err := e.open(ctx, method, path, body)
	if err != nil {
		return nil, err
	}
	defer reply.Close()
	return io.ReadAll(reply)
}

// expect makes a call whose reply must be right.
func (e endpoint) expect(ctx context.Context, method, path string, body []byte, right func([]byte) bool) error {
	reply, err := e.call(ctx, method, path, body)
	if err == nil && !right(reply) {
		return wrongReply(fmt.Sprintf("%s %s: %.500s", method, path, reply))
	}
	return err
}

// A server is an instance of the service, or the floor.
type server struct {
	endpoint
	process *localserver.Process
}

func startServer(ctx context.Context, path, command, token string, env ...string) (*server, error) {
	service, err := localserver.NewService(path, command, env...)
	if err != nil {
		return nil, err
	}
	s := &server{endpoint: endpoint{addr: service.Addr, token: token}, process: service.Process}
	if err := s.start(ctx); err != nil {
		return nil, errors.Join(err, s.process.Close())
	}
	return s, nil
}

func (s *server) start(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, startTimeout)
	defer cancel()
	return s.process.Start(ctx)
}

// residentMB is a process's resident memory, in units of 10⁶ bytes.
func residentMB(pid int) (float64, error) {
	output, err := exec.Command("ps", "-o", "rss=", "-p", strconv.Itoa(pid)).Output()
	if err != nil {
		return 0, fmt.Errorf("read the memory of process %d: %w", pid, err)
	}
	kib, err := strconv.ParseFloat(string(bytes.TrimSpace(output)), 64)
	return kib * 1024 / 1e6, err
}
