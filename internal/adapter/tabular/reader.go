package tabular

import (
	"context"
	"errors"
	"fmt"

	"github.com/go-faster/jx"
)

// retractionBytes is the most that a retraction takes besides its target's id.
const retractionBytes = 80

// reader fills batches from a source, while earlier ones are being sent.
type reader struct {
	*converter
	// Batches are reused to save memory: they arrive on free and leave on ready.
	free  <-chan *batch
	ready chan<- *batch

	batch *batch
	// bytes is the size of the largest request that batch will make.
	bytes  int
	ids    idGenerator
	event  values
	object jx.Writer
}

// run reads to the end. After a fatal error the unfinished batch is not sent, so
// a small file that fails has changed nothing.
func (r *reader) run(ctx context.Context) error {
	r.batch = <-r.free
	err := r.src.each(func(in *row) error {
		err := r.take(ctx, in)
		if _, halts := errors.AsType[fatalError](err); halts {
			return fmt.Errorf("line %d: %w", in.line, err)
		}
		if errors.Is(err, errRoot) {
			r.batch.roots++
		} else if err != nil {
			r.batch.refusals = append(r.batch.refusals, Refusal{Line: in.line, Message: err.Error()})
		}
		r.batch.offset = in.offset
		r.batch.rows++
		if r.batch.rows < r.opts.MaxEvents {
			return nil
		}
		return r.flush(ctx)
	})
	if err != nil {
		return err
	}
	return r.flush(ctx)
}

func (r *reader) take(ctx context.Context, in *row) error {
	s, err := r.convert(in, &r.event)
	if err != nil {
		return err
	}
	if r.opts.Retract && !s.retractable() {
		return errNotRetractable(s)
	}
	ownID := r.event[id] != ""
	if !ownID {
		r.event[id] = r.ids.next(&r.event)
	}
	r.event.prefixIDs(r.opts.IDPrefix)
	object := encode(&r.object, &r.event)
	if err := r.makeRoom(ctx, len(object)); err != nil {
		return err
	}
	b := r.batch
	switch {
	case !r.opts.Retract:
		b.events.add(in.line, object)
		inArray := b.events.json[len(b.events.json)-len(object):]
		b.sent = append(b.sent, sentRow{lineEvent{in.line, inArray}, r.event[id], subjectOf(s, &r.event), ownID})
	case ownID && r.event[replaces] == "":
		b.targets = append(b.targets, target{in.line, r.event[id], len(b.ownerChecks.lines)})
		b.ownerChecks.add(in.line, object)
	default:
		// A generated id needs no check, and sending a replacement as one could
		// cancel a third event.
		b.targets = append(b.targets, target{in.line, r.event[id], -1})
	}
	return nil
}

func errNotRetractable(s *schema) error {
	return fmt.Errorf("a %s cannot be retracted, only a score or a referral; send a newer event instead", s.kind)
}

func (r *reader) makeRoom(ctx context.Context, size int) error {
	const brackets = 2
	size++ // its comma
	if r.opts.Retract {
		size += retractionBytes
	}
	if size+brackets > r.opts.MaxBodyBytes {
		return fmt.Errorf("is larger than the %d bytes that the server takes at once", r.opts.MaxBodyBytes)
	}
	if r.bytes+size+brackets > r.opts.MaxBodyBytes {
		if err := r.flush(ctx); err != nil {
			return fatalError{err}
		}
	}
	r.bytes += size
	return nil
}

func (r *reader) flush(ctx context.Context) error {
	r.ready <- r.batch
	select {
	case r.batch = <-r.free:
		r.batch.reset()
		r.bytes = 0
	case <-ctx.Done():
	}
	return ctx.Err()
}
