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

// A span is how long a request took.
type span struct {
	kind  string
	start time.Time
	took  time.Duration
}

// traffic is the clients of one round, and all that they saw.
type traffic struct {
	// changing is shared by those who write or refresh, so taking it silences them.
	changing sync.RWMutex
	clients  sync.WaitGroup

	sync.Mutex
	batches   []batch
	sightings []sighting
	spans     []span
	// floors is the latest position that each instance has acknowledged.
	floors map[*node]int64
	// refusals counts the requests that got a 503 or no answer, and fullRefusal
	// is one of those to a full instance.
	refusals    int
	fullRefusal error
	// broken is something that no fault excuses.
	broken error
}

// startTraffic runs clients until stop is called. That waits for each write to be
// acknowledged, so every event sent is then owed.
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
			previous = invent(random, previous)
			r.deliver(ctx, previous, func() (int64, error) { return send(random, previous) })
		})
	}
	for range 2 {
		writer(func(random *rand.Rand, events []naive.Event) (int64, error) {
			return r.write(ctx, pick(random, r.site.full), events)
		})
	}
	for _, n := range r.site.nodes() {
		client(readEvery, func(random *rand.Rand) { r.read(ctx, n, random) })
	}
	if r.site.producer != nil {
		writer(func(_ *rand.Rand, events []naive.Event) (int64, error) {
			return 0, r.site.producer.WriteMessages(ctx, kafka.Message{Value: encode(events)})
		})
		client(refreshEvery, func(random *rand.Rand) {
			r.changing.RLock()
			defer r.changing.RUnlock()
			r.observe(ctx, "refresh", pick(random, r.site.full), refreshRequest)
		})
	}
	return func() { cancel(); r.clients.Wait() }
}

func pick[T *node | string](random *rand.Rand, among []T) T {
	return among[random.IntN(len(among))]
}

// invent makes a few plantings, and now and then retracts one of the batch before.
func invent(random *rand.Rand, previous []naive.Event) (events []naive.Event) {
	id := func() string { return fmt.Sprintf("%016x", random.Uint64()) }
	for range 1 + random.IntN(3) {
		amount := naive.Amount(1+random.IntN(9)) * naive.Unit
		events = append(events, naive.Event{ID: id(), Type: "score", OccurredAt: time.Now(), UserID: member(random.IntN(members)), Amount: &amount})
	}
	if random.IntN(5) == 0 && previous != nil {
		events = append(events, naive.Event{ID: id(), Type: "retraction", TargetID: previous[0].ID})
	}
	return events
}

// deliver tries until a batch is acknowledged, and never after: sending it again
// would mend a loss before it was seen.
func (r *round) deliver(ctx context.Context, events []naive.Event, send func() (int64, error)) {
	var position int64
	err := eventually(ctx, "a write to be acknowledged", func() (err error) {
		r.changing.RLock()
		defer r.changing.RUnlock()
		position, err = send()
		return err
	})
	r.Lock()
	defer r.Unlock()
	if err == nil {
		r.batches = append(r.batches, batch{events, position})
	} else if r.broken == nil {
		r.broken = err
	}
}

// writeTo delivers to one instance, and returns the position that it has reached.
func (r *round) writeTo(ctx context.Context, n *node, events []naive.Event) (position int64) {
	r.deliver(ctx, events, func() (_ int64, err error) {
		position, err = r.write(ctx, n, events)
		return position, err
	})
	return position
}

func (r *round) write(ctx context.Context, n *node, events []naive.Event) (int64, error) {
	answer := r.observe(ctx, "write", n, request{method: http.MethodPost, path: "/events", body: encode(events)})
	r.Lock()
	defer r.Unlock()
	if answer.err == nil {
		r.floors[n] = max(r.floors[n], answer.position)
	}
	return answer.position, answer.err
}

// read holds a full instance to its own acknowledgements, and one time in four
// asks it for the other's too.
func (r *round) read(ctx context.Context, n *node, random *rand.Rand) {
	s := sighting{question: question{board: pick(random, []string{teamBoard, sumBoard})}, node: n.name}
	if random.IntN(2) == 0 {
		s.member = member(random.IntN(members))
	}
	kind, asked := "read on the reader", int64(0)
	r.Lock()
	if n != r.site.reader {
		if kind = "read on a full instance"; random.IntN(4) == 0 {
			asked = r.floors[pick(random, r.site.full)]
		}
	}
	s.floor = max(asked, r.floors[n])
	r.Unlock()
	if s.reply = r.observe(ctx, kind, n, s.request(asked)); s.err == nil {
		r.Lock()
		defer r.Unlock()
		r.sightings = append(r.sightings, s)
	}
}

func (r *round) observe(ctx context.Context, kind string, n *node, q request) reply {
	start := time.Now()
	answer := n.call(ctx, q)
	took := time.Since(start)
	r.Lock()
	defer r.Unlock()
	r.spans = append(r.spans, span{kind, start, took})
	switch {
	case answer.err == nil:
	case answer.status != 0 && answer.status != http.StatusServiceUnavailable:
		r.broken = answer.err
	default:
		if r.refusals++; n != r.site.reader {
			r.fullRefusal = answer.err
		}
	}
	return answer
}

// quietly runs work while no client writes or refreshes.
func (r *round) quietly(work func() error) error {
	r.changing.Lock()
	defer r.changing.Unlock()
	return work()
}
