package main

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"io"
	"net"
	"net/http/httputil"
	"strconv"
	"time"
)

// requestTimeout is how long a request in flight may outlast its turn.
const requestTimeout = 2 * time.Minute

// A conn is a keep-alive HTTP/1.1 connection that sends requests as given and
// reads no more of a reply than it needs. net/http's client would cost as much
// CPU as the server that it shares the machine with.
type conn struct {
	net.Conn
	in       *bufio.Reader
	overflow bytes.Buffer
}

func dial(ctx context.Context, addr string) (*conn, error) {
	c, err := net.Dial("tcp", addr)
	if err != nil {
		return nil, err
	}
	context.AfterFunc(ctx, func() { _ = c.SetDeadline(time.Now().Add(requestTimeout)) }) // It may be closed by then.
	return &conn{Conn: c, in: bufio.NewReaderSize(c, 64<<10)}, nil
}

// appendRequest writes a request; token and body may be empty.
func appendRequest(b []byte, method, path, token string, body []byte) []byte {
	b = append(append(append(b, method...), ' '), path...)
	b = append(b, " HTTP/1.1\r\nHost: localhost\r\n"...)
	if token != "" {
		b = append(append(append(b, "Authorization: Bearer "...), token...), "\r\n"...)
	}
	if len(body) > 0 {
		b = append(b, "Content-Type: application/json\r\nContent-Length: "...)
		b = append(strconv.AppendInt(b, int64(len(body)), 10), "\r\n"...)
	}
	return append(append(b, "\r\n"...), body...)
}

// exchange returns the reply's body, which is valid until the next call. The
// error is a wrongReply when the status is not 200 or right refuses the body.
func (c *conn) exchange(request []byte, right func(body []byte) bool) ([]byte, error) {
	if _, err := c.Write(request); err != nil {
		return nil, err
	}
	line, err := c.in.ReadSlice('\n')
	if err != nil {
		return nil, err
	}
	status := number(line, " ")
	length := int64(-1)
	for len(line) > len("\r\n") {
		line, err = c.in.ReadSlice('\n')
		if err != nil {
			return nil, err
		}
		if bytes.HasPrefix(line, []byte("Content-Length: ")) {
			length = number(line, " ")
		}
	}
	body, err := c.readBody(int(length))
	if err == nil && (status != 200 || !right(body)) {
		err = wrongReply(fmt.Sprintf("status %d: %.300s", status, body))
	}
	return body, err
}

// readBody takes a negative length to mean a chunked body.
func (c *conn) readBody(length int) ([]byte, error) {
	if 0 <= length && length <= c.in.Size() {
		body, err := c.in.Peek(length)
		if err == nil {
			_, err = c.in.Discard(length)
		}
		return body, err
	}
	c.overflow.Reset()
	if length >= 0 {
		_, err := io.CopyN(&c.overflow, c.in, int64(length))
		return c.overflow.Bytes(), err
	}
	_, err := c.overflow.ReadFrom(httputil.NewChunkedReader(c.in))
	if err == nil {
		_, err = c.in.Discard(len("\r\n"))
	}
	return c.overflow.Bytes(), err
}
