package httpapi

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"net/http"

	"leaderboard/internal/app/ingest"
	"leaderboard/internal/domain/fault"
)

const (
	maxEventsBody = 32 << 20
	maxObjectBody = 1 << 20
	// Bodies larger than smallBody hold at most maxHeldBytes of memory at once,
	// and those of one caller at most maxCallerBytes.
	smallBody      = 256 << 10
	maxHeldBytes   = 2 * maxEventsBody
	maxCallerBytes = maxEventsBody
	// firstBufferSize, the first buffer for a large body, fits a usual full batch of events.
	firstBufferSize = 2 << 20
)

// read returns the request's body, and refuses one past limit without reading it.
func (c *call) read(limit int64) (body []byte, err error) {
	switch source, announced := http.MaxBytesReader(c.w, c.r.Body, limit), c.r.ContentLength; {
	case announced > limit:
		err = &http.MaxBytesError{}
	case announced < 0:
		body, err = c.readChunked(source, limit)
	case announced <= smallBody:
		body = make([]byte, announced)
		_, err = io.ReadFull(source, body)
	default:
		body, err = c.readLarge(source, announced)
	}
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		return nil, fault.New(fault.TooLarge, "body_too_large", fmt.Sprintf("the body is larger than %d bytes", limit))
	}
	if err != nil && !errors.Is(err, ingest.ErrBusy) {
		return nil, fault.New(fault.Malformed, "body_unreadable", "the body could not be read: "+err.Error())
	}
	return body, err
}

// readChunked counts a body of unknown length as small until it proves otherwise.
func (c *call) readChunked(source io.Reader, limit int64) ([]byte, error) {
	start, err := io.ReadAll(io.LimitReader(source, smallBody))
	if err != nil || len(start) < smallBody {
		return start, err
	}
	return c.readInSteps(source, start, limit)
}

// readLarge counts the announced length at once against the caller, whose other
// large bodies then wait unread instead of all running out of room half way.
func (c *call) readLarge(source io.Reader, announced int64) ([]byte, error) {
	if !c.callerBytes.growTo(c.ctx(), announced) {
		return nil, ingest.ErrBusy
	}
	return c.readInSteps(source, nil, announced)
}

// readInSteps appends the rest of a body of at most limit bytes. It reserves
// memory as the bytes arrive, so an upload that stalls holds little more than
// it has sent.
func (c *call) readInSteps(source io.Reader, body []byte, limit int64) ([]byte, error) {
	for {
		room := min(max(firstBufferSize, 2*int64(len(body))), limit)
		if !c.callerBytes.growTo(c.ctx(), room) || !c.heldBytes.growTo(c.ctx(), room) {
			return nil, ingest.ErrBusy
		}
		// One byte more than there is room for shows that the body goes on. ReadFrom
		// would double a buffer that has less than MinRead to spare.
		buffer := bytes.NewBuffer(append(make([]byte, 0, room+1+bytes.MinRead), body...))
		_, err := buffer.ReadFrom(io.LimitReader(source, room+1-int64(len(body))))
		body = buffer.Bytes()
		if err != nil || int64(len(body)) <= room {
			return body, err
		}
	}
}

// releaseBody gives back what the body has reserved.
func (c *call) releaseBody() {
	c.callerBytes.release()
	c.heldBytes.release()
}

// drain discards the rest of a body that there was no room for. A client that is
// still sending would otherwise see a broken connection instead of Retry-After.
func (c *call) drain(refusal error) {
	if errors.Is(refusal, ingest.ErrBusy) && c.r.Header["Expect"] == nil {
		_, _ = io.CopyN(io.Discard, c.r.Body, maxEventsBody)
	}
}
