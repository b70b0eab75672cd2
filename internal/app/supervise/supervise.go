// Package supervise keeps background work going. Loop retries a worker's step, and
// every goroutine that serves a request or runs a job starts through Call or Group.
// A panic is logged with its stack, counted, and returned as an error; the caller
// must then discard any state that the work was changing.
package supervise

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"runtime/debug"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"
)

// ErrPanic is in the chain of every error that stands for a panic.
var ErrPanic = errors.New("panic")

// restartAfter keeps work that panics at once from spinning.
const restartAfter = time.Second

var panics atomic.Int64

// Panics returns how many panics the process has recovered from.
func Panics() int64 { return panics.Load() }

// Call runs work, and turns its panic into an error.
func Call(work func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			panics.Add(1)
			slog.Error("recovered from a panic", "error", fmt.Sprint(cause), "stack", string(debug.Stack()))
			err = fmt.Errorf("%w: %v", ErrPanic, cause)
		}
	}()
	return work()
}

// Do is Call for work that can fail only by a panic.
func Do(work func()) error {
	return Call(func() error { work(); return nil })
}

// Restart runs work again after each panic, until it returns or ctx ends.
func Restart(ctx context.Context, work func(context.Context) error) error {
	for {
		err := Call(func() error { return work(ctx) })
		if !errors.Is(err, ErrPanic) {
			return err
		}
		if !Sleep(ctx, restartAfter) {
			return nil
		}
	}
}

// Group is an errgroup.Group whose goroutines report a panic as their error. The
// zero Group is ready to use.
type Group errgroup.Group

// WithContext returns a Group, and a context that ends with its first error or its Wait.
func WithContext(ctx context.Context) (*Group, context.Context) {
	group, ctx := errgroup.WithContext(ctx)
	return (*Group)(group), ctx
}

func (g *Group) inner() *errgroup.Group { return (*errgroup.Group)(g) }

// SetLimit bounds the goroutines that run at once.
func (g *Group) SetLimit(limit int) { g.inner().SetLimit(limit) }

// Go runs work in a new goroutine.
func (g *Group) Go(work func() error) { g.inner().Go(func() error { return Call(work) }) }

// Run is Go for work that can fail only by a panic.
func (g *Group) Run(work func()) { g.inner().Go(func() error { return Do(work) }) }

// Wait returns the first error, once every goroutine has ended.
func (g *Group) Wait() error { return g.inner().Wait() }
