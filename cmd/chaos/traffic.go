package main

import (
	"context"
	"fmt"
	"math/rand/v2"
	"net/http"
	"sync"
	"time"

	"github.com/segmentio/kafka-go"

	"leaderboard/internal/app/supervise"
	"leaderboard/internal/testkit"
	"leaderboard/internal/testkit/naive"
)

const (
	writeEvery   = 40 * time.Millisecond
	readEvery    = 30 * time.Millisecond
	refreshEvery = 600 * time.Millisecond
)

// A batch is events that were acknowledged together: by an instance at a
// position, or by Kafka, with position 0.
type batch struct {
	events   []naive.Event
	position int64
}

// A timing is how long a request took.
type timing struct {
	kind  string
	start time.Time
	took  time.Duration
}

// traffic is the clients of one round, and all that they saw.
type traffic struct {
	// writing is read-locked during each write and refresh, so locking it pauses them.
	writing sync.RWMutex
	clients sync.WaitGroup

	sync.Mutex
	batches []batch
	reads   []observedRead
	timings []timing
	// acknowledged is the latest position that each instance has acknowledged.
	acknowledged map[*instance]int64
	// inTime is the latest position that was acknowledged before the contest's end.
	inTime int64
	// refusals counts the requests that got a 503 or no answer, and fullRefusal
	// is one of those to a full instance.
	refusals    int
	fullRefusal error
	// unexplained is a failure that no fault explains.
	unexplained error
}

// startTraffic runs clients until stop is called. That waits for each write to be
// acknowledged, so every event sent must then count.
func (r *round) startTraffic(ctx context.Context) (stop func()) {
	running, cancel := context.WithCancel(ctx)
	client := func(every time.Duration, act func(*rand.Rand)) {
		random := rand.New(rand.NewPCG(r.random.Uint64(), 0))
		r.clients.Go(func() {
			for supervise.Sleep(running, every/2+time.Duration(random.Int64N(int64(every)))) {
				act(random)
			}
		})
	}
	writer := func(send func(*rand.Rand, []naive.Event) (int64, error)) {
		var previous []naive.Event
		client(writeEvery, func(random *rand.Rand) {
			previous = r.randomEvents(random, previous)
			r.deliver(ctx, previous, func() (int64, error) { return send(random, previous) })
		})
	}
	for range 2 {
		writer(func(random *rand.Rand, events []naive.Event) (int64, error) {
			return r.write(ctx, pick(random, r.deployment.full), events)
		})
	}
	for _, n := range r.deployment.instances() {
		client(readEvery, func(random *rand.Rand) { r.read(ctx, n, random) })
	}
	if r.deployment.producer != nil {
		writer(func(_ *rand.Rand, events []naive.Event) (int64, error) {
			return 0, r.deployment.producer.WriteMessages(ctx, kafka.Message{Value: encode(events)})
		})
		client(refreshEvery, func(random *rand.Rand) {
			r.writing.RLock()
			defer r.writing.RUnlock()
			n := pick(random, r.deployment.full)
			r.observe("refresh", n, func() testkit.Reply { return n.refresh(ctx) })
		})
	}
	return func() { cancel(); r.clients.Wait() }
}

func pick[T *instance | string](random *rand.Rand, among []T) T {
	return among[random.IntN(len(among))]
}

// randomEvents makes a few plantings, and now and then retracts one of the batch before.
func (r *round) randomEvents(random *rand.Rand, previous []naive.Event) (events []naive.Event) {
	id := func() string { return fmt.Sprintf("%016x", random.Uint64()) }
	for range 1 + random.IntN(3) {
		amount := naive.Amount(1+random.IntN(9)) * naive.Unit
		events = append(events, naive.Event{
			ID: id(), Type: "score", OccurredAt: r.deployment.now(), UserID: member(random.IntN(members)), Amount: &amount,
			Tags: map[string]string{splitTag: pick(random, []string{"easy", "hard"})},
		})
	}
	if random.IntN(5) == 0 && previous != nil {
		events = append(events, naive.Event{ID: id(), Type: "retraction", TargetID: previous[0].ID})
	}
	return events
}

// deliver tries until a batch is acknowledged, and never after: sending it again
// would repair a loss before it was seen.
func (r *round) deliver(ctx context.Context, events []naive.Event, send func() (int64, error)) {
	var position int64
	err := testkit.Eventually(ctx, timeout, "a write to be acknowledged", func() (err error) {
		r.writing.RLock()
		defer r.writing.RUnlock()
		position, err = send()
		return err
	})
	r.Lock()
	defer r.Unlock()
	if err == nil {
		r.batches = append(r.batches, batch{events, position})
	} else if r.unexplained == nil {
		r.unexplained = err
	}
}

// writeTo delivers to one instance, and returns the position that it has reached.
func (r *round) writeTo(ctx context.Context, n *instance, events []naive.Event) (position int64) {
	r.deliver(ctx, events, func() (_ int64, err error) {
		position, err = r.write(ctx, n, events)
		return position, err
	})
	return position
}

func (r *round) write(ctx context.Context, n *instance, events []naive.Event) (int64, error) {
	reply := r.observe("write", n, func() testkit.Reply { return n.post(ctx, events) })
	r.Lock()
	defer r.Unlock()
	if reply.Err == nil {
		r.acknowledged[n] = max(r.acknowledged[n], reply.Position)
	}
	if reply.Err == nil && r.contest != nil && r.deployment.now().Before(r.contest.End) {
		r.inTime = max(r.inTime, reply.Position)
	}
	return reply.Position, reply.Err
}

// read expects a full instance to show the writes that it has acknowledged. One
// time in four it also asks for the position of either full instance.
func (r *round) read(ctx context.Context, n *instance, random *rand.Rand) {
	read := observedRead{query: query{board: pick(random, []string{teamBoard, sumBoard})}, instanceName: n.name}
	if random.IntN(2) == 0 {
		read.member = member(random.IntN(members))
	}
	kind, asked := "read on the reader", int64(0)
	r.Lock()
	if n != r.deployment.reader {
		kind = "read on a full instance"
		if random.IntN(4) == 0 {
			asked = r.acknowledged[pick(random, r.deployment.full)]
		}
	}
	read.minPosition = max(asked, r.acknowledged[n])
	r.Unlock()
	read.Reply = r.observe(kind, n, func() testkit.Reply { return r.ask(ctx, n, read.query, asked) })
	if read.Err == nil {
		r.Lock()
		defer r.Unlock()
		r.reads = append(r.reads, read)
	}
}

// observe makes a call to an instance, and records its time and any failure.
func (r *round) observe(kind string, n *instance, call func() testkit.Reply) testkit.Reply {
	start := time.Now()
	reply := call()
	took := time.Since(start)
	r.Lock()
	defer r.Unlock()
	r.timings = append(r.timings, timing{kind, start, took})
	switch {
	case reply.Err == nil:
	case reply.Status != 0 && reply.Status != http.StatusServiceUnavailable:
		r.unexplained = reply.Err
	default:
		r.refusals++
		if n != r.deployment.reader {
			r.fullRefusal = reply.Err
		}
	}
	return reply
}

// withoutWrites runs work while no client writes or refreshes.
func (r *round) withoutWrites(work func() error) error {
	r.writing.Lock()
	defer r.writing.Unlock()
	return work()
}
