package httpapi

import (
	"context"
	"net"
	"net/http"
	"sync"
)

// net/http sends a reply that outgrows its 4 KB buffer in two writes, and a write
// costs more than making the reply does. A body of these sizes goes in one.
const (
	gatherFrom = 3500
	gatherUpTo = 256 << 10
)

// Serve is server.Serve, on connections that can gather writes.
func Serve(server *http.Server, listener net.Listener) error {
	server.ConnContext = func(ctx context.Context, c net.Conn) context.Context { return context.WithValue(ctx, connKey{}, c) }
	return server.Serve(gatheringListener{listener})
}

type connKey struct{}

type gatheringListener struct{ net.Listener }

func (l gatheringListener) Accept() (net.Conn, error) {
	c, err := l.Listener.Accept()
	if tcp, ok := c.(*net.TCPConn); ok {
		return &gatheringConn{TCPConn: tcp}, nil
	}
	return c, err
}

// gatheringConn is written to by one goroutine, which also runs the handler.
type gatheringConn struct {
	*net.TCPConn
	// gathered is nil except during writeBody.
	gathered *[]byte
}

var gatherings = sync.Pool{New: func() any { return new([]byte) }}

func (c *gatheringConn) Write(p []byte) (int, error) {
	if c.gathered == nil {
		return c.TCPConn.Write(p)
	}
	*c.gathered = append(*c.gathered, p...)
	return len(p), nil
}

// writeBody sends a whole body, whose length is in the headers. A failed write
// means that the client has gone.
func (c *call) writeBody(body []byte) {
	var conn *gatheringConn
	if len(body) >= gatherFrom && len(body) <= gatherUpTo {
		conn, _ = c.ctx().Value(connKey{}).(*gatheringConn)
	}
	if conn == nil {
		_, _ = c.w.Write(body)
		return
	}
	gathered, _ := gatherings.Get().(*[]byte)
	defer gatherings.Put(gathered)
	*gathered, conn.gathered = (*gathered)[:0], gathered
	_, _ = c.w.Write(body)
	_ = http.NewResponseController(c.w).Flush()
	conn.gathered = nil
	if _, err := conn.Write(*gathered); err != nil {
		_ = conn.Close() // net/http believes that the reply was sent
	}
}
