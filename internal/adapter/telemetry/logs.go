// Package telemetry makes the service's logs, metrics and traces.
package telemetry

import (
	"context"
	"errors"
	"io"
	"log/slog"
	"regexp"
	"slices"
	"strings"

	"go.opentelemetry.io/otel/trace"

	"leaderboard/internal/app/store"
)

// Service is the name that logs and traces go under.
const Service = "leaderboard-service"

// urlParts finds a URL's scheme, credentials, host and path, and query.
var urlParts = regexp.MustCompile(`(\w://)(?:[^\s"]*@)?([^\s"?]*)(?:\?[^\s"]*)?`)

// withoutCredentials drops the user, password and query from each URL in a text
// or an error, since libraries quote the URLs that they fail to reach.
func withoutCredentials(a slog.Attr) slog.Attr {
	if kind := a.Value.Kind(); kind == slog.KindString || kind == slog.KindAny {
		if text := a.Value.String(); strings.Contains(text, "://") {
			return slog.String(a.Key, urlParts.ReplaceAllString(text, "$1$2"))
		}
	}
	return a
}

// NewLogger writes one JSON object a line: timestamp, level, message, service,
// traceId, and everything else under context.
func NewLogger(out io.Writer, level slog.Level) *slog.Logger {
	rename := func(groups []string, a slog.Attr) slog.Attr {
		switch {
		case len(groups) > 0:
		case a.Key == slog.TimeKey:
			return slog.Time("timestamp", a.Value.Time().UTC())
		case a.Key == slog.MessageKey:
			a.Key = "message"
		case a.Key == slog.LevelKey:
			return slog.String(a.Key, strings.ToLower(a.Value.String()))
		}
		return withoutCredentials(a)
	}
	lines := slog.NewJSONHandler(out, &slog.HandlerOptions{Level: level, ReplaceAttr: rename})
	return slog.New(nested{Handler: lines.WithAttrs([]slog.Attr{slog.String("service", Service)})})
}

// nested moves a record's attributes under context, except its trace id.
type nested struct {
	slog.Handler
	// attrs come from Logger.With, and are treated as each record's own.
	attrs []slog.Attr
}

func (h nested) WithAttrs(attrs []slog.Attr) slog.Handler {
	return nested{h.Handler, slices.Concat(h.attrs, attrs)}
}

// Enabled lets every warning reach Handle, since it may turn out to be an error.
func (h nested) Enabled(ctx context.Context, level slog.Level) bool {
	return level >= slog.LevelWarn || h.Handler.Enabled(ctx, level)
}

// levelOf raises a failed database statement to an error. Workers log it as a
// warning, like an outage, but it will not go away without an operator.
func levelOf(stated slog.Level, attrs []slog.Attr) slog.Level {
	for _, a := range attrs {
		err, _ := a.Value.Any().(error)
		if errors.Is(err, store.ErrStatementFailed) {
			return slog.LevelError
		}
	}
	return stated
}

func (h nested) Handle(ctx context.Context, r slog.Record) error {
	attrs := slices.AppendSeq(slices.Clone(h.attrs), r.Attrs)
	r.Level = levelOf(r.Level, attrs)
	if !h.Handler.Enabled(ctx, r.Level) {
		return nil
	}
	traceID, details := slog.String("traceId", ""), []slog.Attr{}
	if span := trace.SpanContextFromContext(ctx); span.HasTraceID() {
		traceID.Value = slog.StringValue(span.TraceID().String())
	}
	for _, a := range attrs {
		if a.Key == traceID.Key {
			traceID = a
		} else {
			details = append(details, a)
		}
	}
	line := slog.NewRecord(r.Time, r.Level, r.Message, r.PC)
	line.AddAttrs(traceID, slog.GroupAttrs("context", details...))
	return h.Handler.Handle(ctx, line)
}
