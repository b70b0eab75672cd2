package supervise_test

import (
	"context"
	"errors"
	"log/slog"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"

	"leaderboard/internal/app/supervise"
)

var errBusy = errors.New("busy")

func busy() error { return errBusy }

func succeed() error { return nil }

func fail(text string) func() error { return func() error { return errors.New(text) } }

// runLoop runs the steps in turn on a fake clock. It returns the second at which
// each began, and the lines logged.
func runLoop(t *testing.T, steps ...func() error) (began []int, lines []string) {
	t.Helper()
	var out strings.Builder
	log := slog.New(slog.NewTextHandler(&out, &slog.HandlerOptions{ReplaceAttr: func(_ []string, a slog.Attr) slog.Attr {
		if a.Key == slog.TimeKey {
			return slog.Attr{}
		}
		return a
	}}))
	synctest.Test(t, func(t *testing.T) {
		ctx, stop := context.WithCancel(t.Context())
		defer stop()
		start := time.Now()
		loop := supervise.Loop{Log: log, Failure: "stuck", Level: slog.LevelWarn, Every: time.Second, RetryAfter: 6 * time.Second, Expected: errBusy}
		loop.Run(ctx, func(ctx context.Context) error {
			if len(began) == len(steps) {
				stop()
				return ctx.Err()
			}
			began = append(began, int(time.Since(start).Seconds()))
			return steps[len(began)-1]()
		})
	})
	return began, strings.Split(strings.TrimSpace(out.String()), "\n")
}

func TestALoopPausesLongerAfterAnErrorOrAPanic(t *testing.T) {
	began, _ := runLoop(t, succeed, fail("a"), succeed, func() error { panic("broken") }, succeed)
	if diff := cmp.Diff([]int{0, 1, 7, 8, 14}, began); diff != "" {
		t.Error(diff)
	}
}

func TestALoopLogsEachRunOfFailuresOnce(t *testing.T) {
	const a, c, recovered = "level=WARN msg=stuck error=a", "level=WARN msg=stuck error=c", "level=INFO msg=recovered from=stuck"
	failLate := func() error {
		time.Sleep(time.Hour)
		return errors.New("a")
	}
	for name, test := range map[string]struct {
		steps []func() error
		want  []string
	}{
		"equal failures":             {[]func() error{fail("a"), fail("a"), fail("a"), succeed, succeed}, []string{a, recovered}},
		"a success between them":     {[]func() error{fail("a"), succeed, fail("a")}, []string{a, recovered, a}},
		"a text that keeps changing": {[]func() error{fail("a"), fail("b"), fail("c"), fail("d")}, []string{a, c}},
		"an expected error":          {[]func() error{busy, succeed, fail("a"), busy, fail("a")}, []string{a}},
		"a step that worked a while": {[]func() error{fail("a"), failLate, fail("a")}, []string{a, a}},
	} {
		_, lines := runLoop(t, test.steps...)
		if diff := cmp.Diff(test.want, lines); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
	}
}

func TestSleepEndsWithItsContext(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		start := time.Now()
		ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
		defer cancel()
		alive := []bool{supervise.Sleep(ctx, time.Second), supervise.Sleep(ctx, time.Hour), supervise.Sleep(ctx, 0)}
		if !cmp.Equal(alive, []bool{true, false, false}) || time.Since(start) != time.Minute {
			t.Errorf("Sleep gave %v after %v", alive, time.Since(start))
		}
	})
}
