// Package upstream calls the referral and identity services, as api/ describes
// them. Its errors quote no URL, token or body, so they are safe to log.
package upstream

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"github.com/cenkalti/backoff/v5"

	"leaderboard/internal/app/refresh"
	"leaderboard/internal/app/supervise"
	"leaderboard/internal/domain/event"
	"leaderboard/internal/domain/fault"
)

const (
	maxTries     = 4
	firstWait    = 200 * time.Millisecond
	maxBodyBytes = 16 << 20
	// maxWait is the longest Retry-After that a call waits for. After a longer
	// one, calls fail without being sent until it, or maxPause, has passed.
	maxWait  = 10 * time.Second
	maxPause = time.Hour
)

// Client talks to one service.
type Client struct {
	base  *url.URL
	token string
	http  *http.Client
	// pausedUntil is when the latest Retry-After ends.
	pausedUntil atomic.Pointer[time.Time]
}

// NewClient returns a client that gives each attempt, with its body, the
// timeout. The token may be empty.
func NewClient(baseURL, token string, timeout time.Duration) (*Client, error) {
	base, err := event.ParseWebURL(baseURL)
	if err != nil {
		return nil, err
	}
	return &Client{base: base, token: strings.TrimSpace(token), http: &http.Client{
		Timeout: timeout,
		// A redirect could carry the token, or members' ids, somewhere else.
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}, nil
}

// request only reads, whatever its method, so it is safe to send again.
type request struct {
	method, path string
	query        url.Values
	body         []byte
}

// call returns the JSON reply to req. It tries again, with growing waits, after
// a lost connection, a timeout, 408, 429 or 5xx.
func call[T any](ctx context.Context, c *Client, req request) (reply T, err error) {
	waits := backoff.NewExponentialBackOff()
	waits.InitialInterval, waits.Multiplier = firstWait, 2
	body, err := backoff.Retry(ctx, func() ([]byte, error) { return c.attempt(ctx, req) },
		backoff.WithBackOff(waits), backoff.WithMaxTries(maxTries))
	if err != nil {
		return reply, err
	}
	if err := json.Unmarshal(body, &reply); err != nil {
		return reply, fmt.Errorf("the reply is not the JSON described: %w", err)
	}
	return reply, nil
}

func (c *Client) attempt(ctx context.Context, req request) ([]byte, error) {
	if err := c.awaitRetryAfter(ctx); err != nil {
		return nil, backoff.Permanent(err)
	}
	out, err := c.prepare(ctx, req)
	if err != nil {
		return nil, backoff.Permanent(fault.WithoutURL(err))
	}
	res, err := c.http.Do(out)
	if err != nil {
		return nil, unanswered(err)
	}
	defer func() { _ = res.Body.Close() }()
	if res.StatusCode != http.StatusOK {
		return nil, c.statusError(res)
	}
	body, err := io.ReadAll(io.LimitReader(res.Body, maxBodyBytes+1))
	if err != nil {
		return nil, unanswered(err)
	}
	if len(body) > maxBodyBytes {
		return nil, backoff.Permanent(fmt.Errorf("the reply is larger than %d MiB", maxBodyBytes>>20))
	}
	return body, nil
}

func (c *Client) prepare(ctx context.Context, req request) (*http.Request, error) {
	target, query := c.base.JoinPath(req.path), c.base.Query()
	maps.Copy(query, req.query)
	target.RawQuery = query.Encode()
	out, err := http.NewRequestWithContext(ctx, req.method, target.String(), bytes.NewReader(req.body))
	if err != nil {
		return nil, err
	}
	out.Header.Set("Accept", "application/json")
	if req.body != nil {
		out.Header.Set("Content-Type", "application/json")
	}
	if c.token != "" {
		out.Header.Set("Authorization", "Bearer "+c.token)
	}
	return out, nil
}

func (c *Client) statusError(res *http.Response) error {
	status := res.StatusCode
	err := fmt.Errorf("the service answered %d %s", status, http.StatusText(status))
	if status != http.StatusTooManyRequests && status != http.StatusRequestTimeout && status < http.StatusInternalServerError {
		return backoff.Permanent(err)
	}
	if pause := retryAfter(res.Header.Get("Retry-After")); pause > 0 {
		c.pausedUntil.Store(new(time.Now().Add(min(pause, maxPause))))
	}
	return err
}

// retryAfter reads seconds or a date. Anything else asks for no pause.
func retryAfter(header string) time.Duration {
	if seconds, err := strconv.ParseUint(header, 10, 32); err == nil {
		return time.Duration(seconds) * time.Second
	}
	if date, err := http.ParseTime(header); err == nil {
		return time.Until(date)
	}
	return 0
}

func (c *Client) awaitRetryAfter(ctx context.Context) error {
	until := c.pausedUntil.Load()
	if until == nil {
		return nil
	}
	left := time.Until(*until)
	if left > maxWait {
		return fmt.Errorf("the service asked not to be called for another %s", left.Round(time.Second))
	}
	supervise.Sleep(ctx, left)
	return context.Cause(ctx)
}

func unanswered(err error) error {
	return fmt.Errorf("%w: %w", refresh.ErrNoAnswer, fault.WithoutURL(err))
}
