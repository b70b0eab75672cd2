package httpapi

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"maps"
	"math/rand/v2"
	"net"
	"net/http"
	"net/http/httputil"
	"net/url"
	"slices"
	"strings"
	"time"

	"go.opentelemetry.io/otel/propagation"
	"go.opentelemetry.io/otel/trace"
	"golang.org/x/time/rate"

	"leaderboard/internal/app/access"
	"leaderboard/internal/app/query"
	"leaderboard/internal/domain/fault"
	"leaderboard/internal/domain/member"
)

// replyWaits is how long a full instance has to begin its reply, by the route's role.
// A past period may queue for 30 seconds, and a report or a rebuild take minutes.
var replyWaits = map[access.Role]time.Duration{
	access.Public: 40 * time.Second, access.User: 40 * time.Second, access.Ingest: 90 * time.Second,
	access.Read: time.Hour, access.Admin: time.Hour,
}

var (
	errFullUnreachable = fault.New(fault.BadGateway, "full_unreachable", "this reader got no reply from the full instance; a change may or may not have been made")
	errFullTimeout     = fault.New(fault.GatewayTimeout, "full_timeout", "the full instance did not answer this reader in time; a change may or may not have been made")
	errFullIsReader    = fault.New(fault.BadGateway, "full_is_reader", "FULL_URL leads to a reader; it must name an instance with ROLE=full")
)

// Forwarder sends a full instance the requests that a reader cannot answer.
type Forwarder struct {
	target    *url.URL
	refs      func(context.Context) (member.Refs, error)
	transport *http.Transport
	warning   rate.Sometimes
}

// NewForwarder does not connect. refs gives the install's key, which seals the caller's address.
func NewForwarder(target *url.URL, refs func(context.Context) (member.Refs, error)) *Forwarder {
	return &Forwarder{target: target, refs: refs, warning: rate.Sometimes{Interval: 10 * time.Second}, transport: &http.Transport{
		DialContext: (&net.Dialer{Timeout: 5 * time.Second}).DialContext, TLSHandshakeTimeout: 5 * time.Second,
		ExpectContinueTimeout: time.Second, MaxIdleConnsPerHost: 256, IdleConnTimeout: 50 * time.Second,
		DisableCompression: true, // a reply is compressed only if the caller asks
	}}
}

// Close releases the connections.
func (f *Forwarder) Close() error {
	f.transport.CloseIdleConnections()
	return nil
}

// forwardingIfNeeded returns a handler that tries local, unless that is nil, and then
// forwards a request that this reader lacks the data for. A request is forwarded at
// most once, so a loop ends in errFullIsReader.
func (s *server) forwardingIfNeeded(role access.Role, streamed bool, local handler) handler {
	return func(c *call) error {
		if local != nil && !s.isAhead(c) {
			err := local(c)
			if !errors.Is(err, query.ErrNotOnReader) && !errors.Is(err, query.ErrNoCopy) {
				return err
			}
		}
		switch {
		case c.r.Header[readerClientHeader] != nil:
			return query.ErrNotOnReader
		case streamed && c.r.Method == http.MethodGet:
			return s.forwardStream(c)
		}
		cut, err := s.forward(c.ctx(), c, replyWaits[role], time.Minute)
		if cut {
			// This fails the reply's last write, so that half an export is not taken for a whole one.
			_ = http.NewResponseController(c.w).SetWriteDeadline(time.Now())
		}
		return err
	}
}

// isAhead reports whether a call asks for a position that the copy has not reached.
func (s *server) isAhead(c *call) bool {
	position, err := c.minPosition()
	return err == nil && position > s.Freshness.Position()
}

// forwardStream counts a stream against this instance's limit too, and ends it at shutdown.
func (s *server) forwardStream(c *call) error {
	held, err := s.takeStreamSlot(c)
	if err != nil {
		return err
	}
	defer s.streams.release(held)
	ctx, cancel := context.WithCancel(c.ctx())
	defer cancel()
	go func() {
		defer cancel()
		select {
		case <-ctx.Done():
		case <-held.evicted:
		case <-s.Closing:
		}
	}()
	_, err = s.forward(ctx, c, replyWaits[access.Public], streamWriteTimeout)
	return err
}

// forward relays a call and its reply, and reports whether that was cut short. It
// returns an error only if nothing has been sent.
func (s *server) forward(ctx context.Context, c *call, replyWait, writeWait time.Duration) (cut bool, failure error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	timeout := time.AfterFunc(replyWait, func() { cancel(context.DeadlineExceeded) })
	defer timeout.Stop()

	own, w := ownHeaders(c.w.Header()), newPacedWriter(c.w, writeWait)
	// The reader's own headers are set again, since the proxy clears them after a 100 Continue.
	beginReply := func() {
		clear(w.Header())
		maps.Copy(w.Header(), own)
		w.renewDeadline()
	}
	proxy := httputil.ReverseProxy{
		Transport: s.Forwarder.transport, ErrorLog: slog.NewLogLogger(s.Log.Handler(), slog.LevelDebug), BufferPool: proxyBuffers{},
		Rewrite: func(r *httputil.ProxyRequest) { s.rewrite(c, r) },
		ModifyResponse: func(reply *http.Response) error {
			timeout.Stop()
			if reply.StatusCode == http.StatusMisdirectedRequest {
				return errFullIsReader
			}
			beginReply()
			dropOwnHeaders(reply.Header, own)
			c.status = reply.StatusCode
			return nil
		},
		ErrorHandler: func(_ http.ResponseWriter, _ *http.Request, err error) {
			beginReply()
			failure = s.forwardingFault(ctx, err)
		},
	}
	defer func() {
		cause := recover()
		abort, _ := cause.(error)
		cut = errors.Is(abort, http.ErrAbortHandler)
		if cause != nil && !cut {
			panic(cause)
		}
		w.renewDeadline()
	}()
	proxy.ServeHTTP(w, c.r.WithContext(ctx))
	return false, failure
}

func (s *server) rewrite(c *call, r *httputil.ProxyRequest) {
	r.SetURL(s.Forwarder.target)
	r.Out.URL.RawQuery = r.In.URL.RawQuery // the proxy drops a malformed filter, which must be refused
	if r.In.ContentLength > 0 {
		// The transport reads once past the end, when the server may have closed the body.
		r.Out.Body = io.NopCloser(io.LimitReader(r.Out.Body, r.In.ContentLength))
	}
	header := r.Out.Header
	header["X-Forwarded-For"] = r.In.Header["X-Forwarded-For"]
	r.SetXForwarded()
	header.Set(readerClientHeader, "unknown")
	if refs, err := s.Forwarder.refs(c.ctx()); err == nil {
		header.Set(readerClientHeader, sealClient(refs, s.limits.claimedClientOf(c.r), local(c.r)))
	}
	header.Del("Origin") // this instance answers for CORS
	if trace.SpanContextFromContext(c.ctx()).IsValid() {
		propagation.TraceContext{}.Inject(c.ctx(), propagation.HeaderCarrier(header))
	} else if traceID(c.r) != c.traceID { // the caller has no trace
		header.Set("Traceparent", fmt.Sprintf("00-%s-%016x-01", c.traceID, rand.Uint64()|1))
	}
}

// forwardingFault logs the cause, which may name a host and so is not for the caller.
func (s *server) forwardingFault(ctx context.Context, err error) error {
	if errors.Is(context.Cause(ctx), context.Canceled) {
		return context.Canceled
	}
	s.Forwarder.warning.Do(func() { s.Log.WarnContext(ctx, "cannot forward to FULL_URL", "error", err) })
	network, _ := errors.AsType[net.Error](err)
	switch {
	case errors.Is(err, errFullIsReader):
		return err
	case ctx.Err() != nil, network != nil && network.Timeout():
		return errFullTimeout
	}
	return errFullUnreachable
}

// ownHeaders returns those that a reader sets on a forwarded reply: for CORS, and the trace id.
func ownHeaders(set http.Header) http.Header {
	own := set.Clone()
	maps.DeleteFunc(own, func(name string, _ []string) bool {
		return name != "X-Trace-Id" && name != "Vary" && !strings.HasPrefix(name, "Access-Control-")
	})
	return own
}

// dropOwnHeaders takes from a full instance's reply what the reader says already.
func dropOwnHeaders(reply, own http.Header) {
	reply.Del("X-Trace-Id")
	reply["Vary"] = slices.DeleteFunc(reply["Vary"], func(value string) bool { return slices.Contains(own["Vary"], value) })
}

// proxyBuffers are a quarter of the proxy's own size, since each open stream holds one.
type proxyBuffers struct{}

func (proxyBuffers) Get() []byte { return make([]byte, 8<<10) }
func (proxyBuffers) Put([]byte)  {}
