package httpapi

import (
	"net/http"
	"time"
)

// minReadRate is the bytes that earn a client another second of a pacedWriter's patience.
const minReadRate = 32 << 10

// pacedWriter sends a reply of any length. It fails once the client leaves the reply unread
// for patience, or stays below minReadRate. Only the time spent waiting for the client counts.
type pacedWriter struct {
	http.ResponseWriter
	patience, left time.Duration
}

func newPacedWriter(w http.ResponseWriter, patience time.Duration) *pacedWriter {
	return &pacedWriter{w, patience, patience}
}

func (w *pacedWriter) renewDeadline() {
	_ = http.NewResponseController(w.ResponseWriter).SetWriteDeadline(time.Now().Add(w.left))
}

func (w *pacedWriter) Write(p []byte) (int, error) {
	start := time.Now()
	w.renewDeadline()
	n, err := w.ResponseWriter.Write(p)
	w.left = min(w.patience, w.left-time.Since(start)+time.Duration(n)*time.Second/minReadRate)
	return n, err
}

// Unwrap lets a reverse proxy flush.
func (w *pacedWriter) Unwrap() http.ResponseWriter { return w.ResponseWriter }
