// Command chaos runs the leaderboard binary against real servers, injects faults
// under traffic, checks what came of each, and prints a Markdown table.
//
// The seed fixes the order of the faults and the choices within them. It cannot
// fix how processes interleave, so a failure may need several runs to repeat.
package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"math/rand/v2"
	"os"
	"os/signal"
	"regexp"
	"slices"
	"syscall"
	"time"

	"github.com/alecthomas/kong"
)

const (
	// patience is how long the service may take to recover, or the driver to set a fault up.
	patience = time.Minute
	// verifyEvery is the number of a site's faults from one replay of its log to the next.
	verifyEvery = 10
)

type options struct {
	Binary string         `default:"bin/leaderboard" type:"path" help:"The leaderboard binary."`
	Faults int            `default:"200" help:"How many faults to inject."`
	Once   bool           `help:"Inject each kind of fault once instead."`
	Only   *regexp.Regexp `name:"run" placeholder:"PATTERN" help:"Keep to the kinds whose names match this regular expression."`
	Seed   uint64         `default:"1" help:"Seeds the faults and the events."`
}

func main() {
	log.SetFlags(log.Ltime)
	var o options
	command := kong.Parse(&o, kong.Description("Inject faults into the leaderboard service and check that nothing is lost."))
	command.FatalIfErrorf(o.run())
}

// run stops at the first fault that is not survived.
func (o *options) run() (err error) {
	random := rand.New(rand.NewPCG(o.Seed, 0))
	plan := o.plan(random)
	if len(plan) == 0 {
		return errors.New("--faults and --run leave no fault to inject")
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	s := &stage{binary: o.Binary}
	defer func() { err = errors.Join(err, s.close()) }()
	if err := s.open(ctx, random); err != nil {
		return fmt.Errorf("set up: %w", err)
	}

	table := newReport(o.Seed)
	for i, f := range plan {
		r, start := s.newRound(f, random), time.Now()
		last := !slices.ContainsFunc(plan[i+1:], func(later fault) bool { return later.sqlite == f.sqlite })
		if r.site.rounds++; last || r.site.rounds%verifyEvery == 0 {
			r.verify = true
		}
		if err := r.play(ctx); err != nil {
			r.site.printLogs(os.Stderr)
			return fmt.Errorf("fault %d of seed %d, %s: %w", i+1, o.Seed, f.name, err)
		}
		table.add(r)
		log.Printf("%d/%d %s: survived (%.1f s)", i+1, len(plan), f.name, time.Since(start).Seconds())
	}
	_, err = fmt.Print(table)
	return err
}

// plan deals one of each kind, and then the rest in proportion to their shares.
func (o *options) plan(random *rand.Rand) []fault {
	kinds := slices.DeleteFunc(faults(), func(f fault) bool { return o.Only != nil && !o.Only.MatchString(f.name) })
	shuffled := func(deck []fault) []fault {
		random.Shuffle(len(deck), func(i, j int) { deck[i], deck[j] = deck[j], deck[i] })
		return deck
	}
	plan := shuffled(slices.Clone(kinds))
	if o.Once || len(plan) == 0 {
		return plan
	}
	for len(plan) < o.Faults {
		var deck []fault
		for _, f := range kinds {
			deck = append(deck, slices.Repeat([]fault{f}, f.share)...)
		}
		plan = append(plan, shuffled(deck)...)
	}
	return plan[:max(0, o.Faults)]
}

// eventually polls until check passes, and otherwise returns its last complaint.
func eventually(ctx context.Context, what string, check func() error) error {
	for start := time.Now(); ; time.Sleep(min(100*time.Millisecond, 5*time.Millisecond+time.Since(start)/10)) {
		err := check()
		if err == nil {
			return nil
		}
		if time.Since(start) > patience || ctx.Err() != nil {
			return fmt.Errorf("gave up waiting for %s: %w", what, err)
		}
	}
}

// inOrder runs steps until one fails.
func inOrder(ctx context.Context, steps ...func(context.Context) error) error {
	for _, step := range steps {
		if err := step(ctx); err != nil {
			return err
		}
	}
	return nil
}
