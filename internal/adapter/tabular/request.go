package tabular

import (
	"context"
	"errors"
	"fmt"

	"leaderboard/internal/app/wire"
)

// lineEvent is the JSON object that a line gives.
type lineEvent struct {
	line   int
	object []byte
}

// array is a JSON array of events, without its closing bracket.
type array struct {
	json []byte
	// lines holds the line that each event came from.
	lines []int
}

func (a *array) reset() { a.json, a.lines = a.json[:0], a.lines[:0] }

func (a *array) add(line int, object []byte) {
	before := byte(',')
	if len(a.lines) == 0 {
		before = '['
	}
	a.json, a.lines = append(append(a.json, before), object...), append(a.lines, line)
}

// hasRoomFor reports whether one more event would keep a request within the service's limits.
func (a *array) hasRoomFor(object []byte, opts *Options) bool {
	return len(a.lines) < opts.MaxEvents && len(a.json)+len(object)+len(",]") <= opts.MaxBodyBytes
}

var errIncompleteReply = errors.New("the reply does not account for every event")

// send returns the rejections as refusals of their lines.
func (a *array) send(ctx context.Context, to Service) (wire.Receipt, []Refusal, error) {
	if len(a.lines) == 0 {
		return wire.Receipt{}, nil, nil
	}
	receipt, err := to.Send(ctx, append(a.json, ']'))
	if err == nil && receipt.Accepted+receipt.Duplicates+len(receipt.Rejected) != len(a.lines) {
		err = errIncompleteReply
	}
	var refusals []Refusal
	for _, r := range receipt.Rejected {
		if r.Index < 0 || r.Index >= len(a.lines) {
			err = errors.New("the reply rejects an event that was not sent")
			break
		}
		refusals = append(refusals, refusalOf(a.lines[r.Index], r))
	}
	if err != nil {
		return wire.Receipt{}, nil, fmt.Errorf("sending the rows from line %d: %w", a.lines[0], err)
	}
	return receipt, refusals, nil
}

func refusalOf(line int, r wire.Rejection) Refusal {
	if r.Code != "" {
		r.Message += " (" + r.Code + ")"
	}
	return Refusal{Line: line, Message: r.Message}
}

// inRequests groups events into arrays that are within the service's limits.
func inRequests(opts *Options, events []lineEvent, use func(*array) error) error {
	var request array
	for i, e := range events {
		request.add(e.line, e.object)
		if i == len(events)-1 || !request.hasRoomFor(events[i+1].object, opts) {
			if err := use(&request); err != nil {
				return err
			}
			request.reset()
		}
	}
	return nil
}

func lookUp(ctx context.Context, service Service, opts *Options, events []lineEvent) (all wire.Findings, err error) {
	err = inRequests(opts, events, func(request *array) error {
		found, err := service.LookUp(ctx, append(request.json, ']'))
		if err == nil && (len(found.States) != len(request.lines) || len(found.SupersededBy) != len(request.lines)) {
			err = errIncompleteReply
		}
		if err != nil {
			return fmt.Errorf("looking up the rows from line %d: %w", request.lines[0], err)
		}
		all.Append(found)
		return nil
	})
	return all, err
}
