package main

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"time"

	"leaderboard/internal/testkit/localserver"
	"leaderboard/internal/testkit/naive"
)

// requestTimeout is when a client gives up on an instance and tries another.
const requestTimeout = 3 * time.Second

// A node is an instance of the service.
type node struct {
	*localserver.Service
	// name is also its application_name in Postgres.
	name   string
	tokens map[string]string
}

type request struct {
	// method is GET, caller the admin and timeout requestTimeout, unless set.
	method, caller string
	timeout        time.Duration
	path           string
	body           []byte
	minPosition    int64
}

type reply struct {
	// status is 0 when no whole reply came. err is nil only for a 2xx.
	status   int
	err      error
	body     []byte
	position int64
	stale    bool
}

var transport = &http.Transport{MaxIdleConnsPerHost: 4, DisableCompression: true}

// call makes one attempt, so that the caller sees every failure.
func (n *node) call(ctx context.Context, q request) (r reply) {
	defer func() {
		if r.err != nil {
			r.err = fmt.Errorf("%s, %s: %w", n.name, q.path, r.err)
		}
	}()
	ctx, cancel := context.WithTimeout(ctx, cmp.Or(q.timeout, requestTimeout))
	defer cancel()
	out, err := http.NewRequestWithContext(ctx, q.method, "http://"+n.Addr+q.path, bytes.NewReader(q.body))
	if err != nil {
		return reply{err: err}
	}
	out.Header.Set("Authorization", "Bearer "+n.tokens[cmp.Or(q.caller, admin)])
	out.Header.Set("Content-Type", "application/json")
	if q.minPosition > 0 {
		out.Header.Set("X-Min-Position", strconv.FormatInt(q.minPosition, 10))
	}
	in, err := transport.RoundTrip(out)
	if err != nil {
		return reply{err: err}
	}
	defer in.Body.Close()
	if r.body, r.err = io.ReadAll(in.Body); r.err != nil {
		return r
	}
	r.status, r.stale = in.StatusCode, in.Header.Get("X-Stale-Seconds") != ""
	r.position, _ = strconv.ParseInt(in.Header.Get("X-Log-Position"), 10, 64) // the health routes have none
	if r.status >= http.StatusMultipleChoices {
		r.err = fmt.Errorf("%s: %s", in.Status, r.body)
	}
	return r
}

func decode[T verdict | receipt | health | shown](r reply) (value T, err error) {
	if r.err != nil {
		return value, r.err
	}
	return value, json.Unmarshal(r.body, &value)
}

func encode[T naive.Board | []naive.Event](value T) []byte {
	body, _ := json.Marshal(value) // these cannot fail
	return body
}

type (
	verdict struct {
		OK         bool
		Difference string
	}
	receipt struct{ Accepted, Duplicates int }
	health  struct{ Status string }
)

func (n *node) post(ctx context.Context, events []naive.Event) reply {
	return n.call(ctx, request{method: http.MethodPost, path: "/events", body: encode(events)})
}

var refreshRequest = request{method: http.MethodPost, path: "/leaderboard/config/refresh", timeout: patience}

func (n *node) refresh(ctx context.Context) error { return n.call(ctx, refreshRequest).err }

func (n *node) verify(ctx context.Context) error {
	v, err := decode[verdict](n.call(ctx, request{method: http.MethodPost, path: "/maintenance/verify", timeout: patience}))
	if err == nil && !v.OK {
		return fmt.Errorf("verify on %s: %s", n.name, v.Difference)
	}
	return err
}

// healthy fails while the instance finds anything down.
func (n *node) healthy(ctx context.Context) error {
	r := n.call(ctx, request{path: "/health/ready"})
	h, err := decode[health](r)
	if err == nil && h.Status != "ok" {
		return fmt.Errorf("%s: %s", n.name, r.body)
	}
	return err
}

func (n *node) start(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	return n.Start(ctx)
}
