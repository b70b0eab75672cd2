package httpapi

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"slices"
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

// object is a JSON body, taken apart field by field so that each complaint can
// name its field. It keeps the first.
type object struct {
	fields map[string]json.RawMessage
	wrong  error
}

func (c *call) object() *object {
	body, err := c.read(maxObjectBody)
	o := &object{wrong: err}
	if err == nil && (json.Unmarshal(body, &o.fields) != nil || o.fields == nil) {
		o.wrong = fault.New(fault.Malformed, "invalid_json", "the body must be a JSON object")
	}
	return o
}

func (o *object) refuse(name, cause string) {
	if o.wrong == nil {
		o.wrong = fault.Invalid(name, cause)
	}
}

func (o *object) has(name string) bool {
	raw, sent := o.fields[name]
	return sent && string(raw) != "null"
}

// optional reads a field if it was sent and is not null, and reports whether it was.
func optional[T any](o *object, name string, into *T) bool {
	raw, sent := o.fields[name], o.has(name)
	delete(o.fields, name)
	if !sent {
		return false
	}
	var value T
	err := json.Unmarshal(raw, &value)
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		o.refuse(name, "cannot be the "+mismatch.Value+" given; see /swagger/ for its type")
	} else if err != nil {
		o.refuse(name, err.Error())
	}
	*into = value
	return true
}

func required[T any](o *object, name string, into *T) {
	if !optional(o, name, into) {
		o.refuse(name, "is required")
	}
}

// clearable is optional for a text that null empties.
func clearable(o *object, name string, into *string) {
	if _, sent := o.fields[name]; sent && !optional(o, name, into) {
		*into = ""
	}
}

// ignore passes over fields that replies have and requests cannot set, so that
// a reply can be edited and sent back.
func (o *object) ignore(names ...string) {
	for _, name := range names {
		delete(o.fields, name)
	}
}

// end returns the first complaint, or one about a field that nothing read.
func (o *object) end() error {
	if o.wrong == nil && len(o.fields) > 0 {
		return fault.New(fault.Malformed, "unknown_field", fmt.Sprintf("%.64q: is not a field of this request", slices.Sorted(maps.Keys(o.fields))[0]))
	}
	return o.wrong
}
