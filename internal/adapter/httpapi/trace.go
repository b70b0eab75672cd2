package httpapi

import (
	"encoding/binary"
	"encoding/hex"
	"math/rand/v2"
	"net/http"

	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/codes"
	"go.opentelemetry.io/otel/propagation"
	"go.opentelemetry.io/otel/trace"
)

// describeSpan names the request's span. Like the log, it leaves out the path.
func (c *call) describeSpan(method, pattern string) {
	span := trace.SpanFromContext(c.ctx())
	if !span.IsRecording() {
		return
	}
	span.SetName(method + " " + pattern)
	span.SetAttributes(attribute.String("http.request.method", method), attribute.String("http.route", pattern), attribute.Int("http.response.status_code", c.status))
	if c.status >= http.StatusInternalServerError {
		span.SetStatus(codes.Error, "")
	}
}

// traceID continues the caller's trace, if it has a well-formed one.
func traceID(r *http.Request) string {
	known := trace.SpanContextFromContext(r.Context())
	if !known.HasTraceID() && r.Header["Traceparent"] != nil {
		known = trace.SpanContextFromContext(propagation.TraceContext{}.Extract(r.Context(), propagation.HeaderCarrier(r.Header)))
	}
	id := known.TraceID()
	if !id.IsValid() {
		binary.BigEndian.PutUint64(id[:], rand.Uint64())
		binary.BigEndian.PutUint64(id[8:], rand.Uint64())
	}
	return hex.EncodeToString(id[:])
}
