// Package apiclient calls a running leaderboard service over HTTP.
package apiclient

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"github.com/cenkalti/backoff/v5"

	"leaderboard/internal/app/wire"
	"leaderboard/internal/domain/event"
)

const (
	// maxRetryTime is how long a call goes on retrying.
	maxRetryTime = 2 * time.Minute
	// attemptTimeout gives up on a connection that has gone silent.
	attemptTimeout = time.Minute
	maxErrorBytes  = 64 << 10
)

// Client talks to one service with one token.
type Client struct {
	// OnRetry, when set, is told of each failed attempt before the wait.
	OnRetry func(cause error, wait time.Duration)

	baseURL, token string
	http           *http.Client
	// bodyLimit is the most bytes of events to post at once. It is 0 until a 413 comes.
	bodyLimit atomic.Int64
}

// New returns a client of the service at baseURL.
func New(baseURL, token string) (*Client, error) {
	_, err := event.ParseWebURL(baseURL)
	return &Client{baseURL: strings.TrimRight(baseURL, "/"), token: token, http: &http.Client{}}, err
}

// Error is a reply in which the service declined a request.
type Error struct {
	Status  int    `json:"-"`
	Code    string `json:"code"`
	Message string `json:"message"`
}

func (e *Error) Error() string {
	text := fmt.Sprintf("the server answered %d %s", e.Status, http.StatusText(e.Status))
	if e.Message != "" {
		text += ": " + e.Message
	}
	return text
}

// Is matches wire.ErrForbidden for a 403.
func (e *Error) Is(target error) bool {
	return target == wire.ErrForbidden && e.Status == http.StatusForbidden
}

type request struct {
	method, path string
	body         []byte
	// idempotent allows another attempt after one whose outcome is unknown.
	idempotent bool
	// timeout bounds each attempt; zero waits for as long as it takes.
	timeout time.Duration
	// alsoOK is a status besides 200 that is no error.
	alsoOK int
}

// call returns the JSON reply to req.
func call[T any](ctx context.Context, c *Client, req request) (T, error) {
	var reply T
	err := c.exchange(ctx, req, func(res *http.Response) error {
		body, err := io.ReadAll(res.Body)
		if err != nil {
			return req.outcomeUnknown(fmt.Errorf("read the reply to %s: %w", req.path, err))
		}
		if err := json.Unmarshal(body, &reply); err != nil {
			return backoff.Permanent(fmt.Errorf("%s%s does not answer like a leaderboard service: %w", c.baseURL, req.path, err))
		}
		return nil
	})
	return reply, err
}

// exchange sends req and hands a good reply to read. It tries again, with
// growing waits, after any error that is not marked permanent.
func (c *Client) exchange(ctx context.Context, req request, read func(*http.Response) error) error {
	waits := backoff.NewExponentialBackOff()
	waits.InitialInterval, waits.MaxInterval = 50*time.Millisecond, 5*time.Second
	_, err := backoff.Retry(ctx, func() (struct{}, error) { return struct{}{}, c.attempt(ctx, req, read) },
		backoff.WithBackOff(waits), backoff.WithMaxElapsedTime(maxRetryTime), backoff.WithNotify(c.OnRetry))
	return err
}

func (c *Client) attempt(ctx context.Context, req request, read func(*http.Response) error) error {
	if req.timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, req.timeout)
		defer cancel()
	}
	out, err := http.NewRequestWithContext(ctx, req.method, c.baseURL+req.path, bytes.NewReader(req.body))
	if err != nil {
		return backoff.Permanent(err)
	}
	out.Header.Set("Authorization", "Bearer "+c.token)
	if req.body != nil {
		out.Header.Set("Content-Type", "application/json")
	}
	res, err := c.http.Do(out)
	if err != nil {
		return req.outcomeUnknown(fmt.Errorf("cannot reach the server: %w", err))
	}
	defer func() { _ = res.Body.Close() }()
	if res.StatusCode == http.StatusOK || res.StatusCode == req.alsoOK {
		return read(res)
	}
	return req.statusError(res)
}

// outcomeUnknown is for a failure after which the server may have acted. It allows
// a retry only if the request is safe to send again.
func (r request) outcomeUnknown(err error) error {
	if r.idempotent {
		return err
	}
	return backoff.Permanent(err)
}

func (r request) statusError(res *http.Response) error {
	cause := &Error{Status: res.StatusCode}
	// A proxy's error page is not JSON; then only the status is reported.
	_ = json.NewDecoder(io.LimitReader(res.Body, maxErrorBytes)).Decode(cause)
	switch res.StatusCode {
	case http.StatusTooManyRequests, http.StatusServiceUnavailable:
		if seconds, err := strconv.Atoi(res.Header.Get("Retry-After")); err == nil && seconds > 0 {
			return fmt.Errorf("%w (%w)", cause, backoff.RetryAfter(seconds))
		}
		return cause
	case http.StatusBadGateway, http.StatusGatewayTimeout:
		return r.outcomeUnknown(cause)
	}
	return backoff.Permanent(cause)
}
