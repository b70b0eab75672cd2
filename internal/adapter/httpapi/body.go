package httpapi

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"time"

	"leaderboard/internal/app/ingest"
	"leaderboard/internal/domain/fault"
)

const (
	maxEventsBody = 32 << 20
	maxObjectBody = 1 << 20
	// Of bodies larger than smallBody, at most maxHeldBytes are held at once.
	// Another waits for room, unread, for up to roomWait.
	maxHeldBytes = 2 * maxEventsBody
	smallBody    = 256 << 10
	roomWait     = 5 * time.Second
)

// read returns the request's body, and refuses one past limit without reading it.
func (c *call) read(limit int64) ([]byte, error) {
	var body bytes.Buffer
	err := error(&http.MaxBytesError{})
	if c.r.ContentLength <= limit {
		err = c.fill(&body, limit)
	}
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		return nil, fault.New(fault.TooLarge, "body_too_large", fmt.Sprintf("the body is larger than %d bytes", limit))
	}
	if err != nil && !errors.Is(err, ingest.ErrBusy) {
		return nil, fault.New(fault.Malformed, "body_unreadable", "the body could not be read: "+err.Error())
	}
	return body.Bytes(), err
}

// fill takes room for a large body before reading it. One of unknown length
// counts as small until it proves otherwise, and then as the largest allowed.
func (c *call) fill(body *bytes.Buffer, limit int64) error {
	source, size := http.MaxBytesReader(c.w, c.r.Body, limit), c.r.ContentLength
	if size < 0 {
		if n, err := body.ReadFrom(io.LimitReader(source, smallBody)); err != nil || n < smallBody {
			return err
		}
		size = limit
	}
	if size > smallBody {
		ctx, cancel := context.WithTimeout(c.ctx(), roomWait)
		defer cancel()
		if c.bodies.Acquire(ctx, size) != nil {
			return ingest.ErrBusy
		}
		c.held = size
	}
	body.Grow(int(max(0, c.r.ContentLength)) + bytes.MinRead)
	_, err := body.ReadFrom(source)
	c.keep(int64(body.Len()))
	return err
}

// keep gives back the room that the body holds beyond size.
func (c *call) keep(size int64) {
	if c.held > size {
		c.bodies.Release(c.held - size)
		c.held = size
	}
}

// drain discards the rest of a body that there was no room for. A client that is
// still sending would otherwise see a broken connection instead of Retry-After.
func (c *call) drain(refusal error) {
	if errors.Is(refusal, ingest.ErrBusy) && c.r.Header["Expect"] == nil {
		_, _ = io.CopyN(io.Discard, c.r.Body, maxEventsBody)
	}
}
