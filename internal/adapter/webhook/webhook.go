// Package webhook posts published events to one URL, signed as the Standard
// Webhooks specification describes.
package webhook

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/cenkalti/backoff/v5"
	standard "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"leaderboard/internal/app/store"
	"leaderboard/internal/domain/fault"
)

const (
	requestTimeout = 15 * time.Second
	// reportEvery is how often Send returns to have its progress saved, and so
	// bounds what is posted again after a crash.
	reportEvery = time.Second
	// minSecretBytes is the specification's.
	minSecretBytes       = 24
	maxRetryAfterSeconds = 300
	maxReplyBytes        = 64 << 10
)

// Settings say where events go, and which.
type Settings struct {
	URL string
	// Secrets each sign every event. There are two while one replaces the other.
	Secrets []string
	Types   []string
	// Observe is told the outcome of each attempt.
	Observe func(err error)
}

// Sender implements publish.Sender.
type Sender struct {
	settings Settings
	signers  []*standard.Webhook
	client   *http.Client
}

// NewSender returns a Sender to close after use. It fails on a malformed secret.
func NewSender(settings Settings) (*Sender, error) {
	s := &Sender{settings: settings, client: &http.Client{
		Transport: &http.Transport{Proxy: http.ProxyFromEnvironment, IdleConnTimeout: time.Minute}, Timeout: requestTimeout,
		// Following a redirect would turn the post into a GET, and lose the event.
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}
	for _, secret := range settings.Secrets {
		key, err := base64.StdEncoding.DecodeString(strings.TrimPrefix(strings.TrimSpace(secret), "whsec_"))
		if err != nil || len(key) < minSecretBytes {
			return nil, fmt.Errorf("must be whsec_ and then at least %d random bytes in base64", minSecretBytes)
		}
		signer, err := standard.NewWebhookRaw(key)
		if err != nil {
			return nil, err
		}
		s.signers = append(s.signers, signer)
	}
	return s, nil
}

// Send posts events one at a time, and stops at the first that does not get a 2xx.
// Those of other types count as acknowledged.
func (s *Sender) Send(ctx context.Context, events []store.Published) (int, error) {
	start := time.Now()
	for i, e := range events {
		if !slices.Contains(s.settings.Types, e.Type) {
			continue
		}
		err := s.post(ctx, e)
		s.settings.Observe(err)
		if err != nil {
			return i, fmt.Errorf("the event at position %d: %w", e.Position, err)
		}
		if time.Since(start) >= reportEvery {
			return i + 1, nil
		}
	}
	return len(events), nil
}

func (s *Sender) post(ctx context.Context, e store.Published) error {
	req, err := s.signedRequest(ctx, e)
	if err != nil {
		return err
	}
	resp, err := s.client.Do(req)
	if err != nil {
		return fault.WithoutURL(err)
	}
	defer resp.Body.Close()
	_, _ = io.CopyN(io.Discard, resp.Body, maxReplyBytes) // lets the connection be used again
	if resp.StatusCode/100 == 2 {
		return nil
	}
	if seconds, _ := strconv.Atoi(resp.Header.Get("Retry-After")); seconds > 0 {
		return fmt.Errorf("the receiver answered %d: %w", resp.StatusCode, backoff.RetryAfter(min(seconds, maxRetryAfterSeconds)))
	}
	return fmt.Errorf("the receiver answered %d", resp.StatusCode)
}

func (s *Sender) signedRequest(ctx context.Context, e store.Published) (*http.Request, error) {
	body, err := json.Marshal(e)
	if err != nil {
		return nil, err
	}
	id, now := messageID(e), time.Now()
	signatures := make([]string, len(s.signers))
	for i, signer := range s.signers {
		signatures[i], err = signer.Sign(id, now, body)
		if err != nil {
			return nil, err
		}
	}
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, s.settings.URL, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	req.Header.Set("Content-Type", "application/json")
	req.Header.Set(standard.HeaderWebhookID, id)
	req.Header.Set(standard.HeaderWebhookTimestamp, strconv.FormatInt(now.Unix(), 10))
	req.Header.Set(standard.HeaderWebhookSignature, strings.Join(signatures, " "))
	return req, nil
}

// messageID is the same at every delivery. It is a hash because an event's id has
// full stops, which the specification forbids, and may hold a member's id, which a
// header cannot always carry.
func messageID(e store.Published) string {
	sum := sha256.Sum256([]byte(e.ID))
	return fmt.Sprintf("msg_%x", sum[:16])
}

// Close ends the connections to the receiver.
func (s *Sender) Close() error {
	s.client.CloseIdleConnections()
	return nil
}
