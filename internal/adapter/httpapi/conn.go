package httpapi

import (
	"context"
	"net"
	"net/http"
	"sync"
)

// net/http sends a reply that outgrows its 4 KB buffer in two writes, and the
// second adds about 15% to the CPU time of a cached top-100 list. A body of these
// sizes is buffered with its headers, and goes in one write.
const (
	minBufferedBody = 3500
	maxBufferedBody = 256 << 10
)

// Serve is server.Serve, on connections that can buffer a reply.
func Serve(server *http.Server, listener net.Listener) error {
	server.ConnContext = func(ctx context.Context, c net.Conn) context.Context { return context.WithValue(ctx, connKey{}, c) }
	return server.Serve(bufferingListener{listener})
}

type connKey struct{}

type bufferingListener struct{ net.Listener }

func (l bufferingListener) Accept() (net.Conn, error) {
	c, err := l.Listener.Accept()
	if tcp, ok := c.(*net.TCPConn); ok {
		return &bufferingConn{TCPConn: tcp}, nil
	}
	return c, err
}

// bufferingConn is written to by one goroutine, which also runs the handler.
type bufferingConn struct {
	*net.TCPConn
	// buffer is nil except during writeBody.
	buffer *[]byte
}

var replyBuffers = sync.Pool{New: func() any { return new([]byte) }}

func (c *bufferingConn) Write(p []byte) (int, error) {
	if c.buffer == nil {
		return c.TCPConn.Write(p)
	}
	*c.buffer = append(*c.buffer, p...)
	return len(p), nil
}

// writeBody sends a whole body, whose length is in the headers. A failed write
// means that the client has gone.
func (c *call) writeBody(body []byte) {
	var conn *bufferingConn
	if len(body) >= minBufferedBody && len(body) <= maxBufferedBody {
		conn, _ = c.ctx().Value(connKey{}).(*bufferingConn)
	}
	if conn == nil {
		_, _ = c.w.Write(body)
		return
	}
	buffer, _ := replyBuffers.Get().(*[]byte)
	defer replyBuffers.Put(buffer)
	*buffer, conn.buffer = (*buffer)[:0], buffer
	_, _ = c.w.Write(body)
	_ = http.NewResponseController(c.w).Flush()
	conn.buffer = nil
	if _, err := conn.Write(*buffer); err != nil {
		_ = conn.Close() // net/http believes that the reply was sent
	}
}
