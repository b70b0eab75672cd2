package community

import (
	"slices"
	"strconv"

	"leaderboard/internal/domain/event"
	"leaderboard/internal/domain/fault"
	"leaderboard/internal/domain/market"
	"leaderboard/internal/domain/member"
	"leaderboard/internal/domain/referral"
)

// Known is what the log's index says about an event id.
type Known struct {
	// Logged is false for an id that has only been named as a target.
	Logged bool
	Digest uint64
	// Event is the logged event. It is looked up for targets only.
	Event *event.Event
	// CancelledBy is the event that retracted or replaced this one, or nil.
	CancelledBy *event.Event
	// Chain is nil unless the id is a score's that replaces or is replaced.
	Chain *ScoreChain
}

// Outcome is what becomes of an event that is not refused.
type Outcome struct {
	Duplicate bool
	// Retracted says that a retraction has cancelled the event.
	Retracted bool
}

// Admission decides, one event after another, what a batch adds to the log. It
// leaves the State alone, since the batch may yet fail to commit.
type Admission struct {
	// Accepted is the events that Entries begins with, in order.
	Accepted []event.Event

	state     *State
	known     map[string]Known
	tree      *referral.PendingTree
	newcomers map[event.MemberID]member.Number
	// newcomerIDs holds them in order of number.
	newcomerIDs []event.MemberID
	markets     *market.Batch
	volumes     pendingVolumes
	receipts    receipts
	// newKinds holds the kinds of group that the batch is the first to name.
	newKinds []string
	// corrected holds the ids whose CancelledBy or Chain the batch has changed.
	corrected map[string]bool
	// merged holds the chains that the batch has merged into others.
	merged []*ScoreChain
}

// Admit starts a batch of up to size events. known must cover each id and target
// among them that the log has; the Admission takes it over.
func (s *State) Admit(known map[string]Known, size int) *Admission {
	if known == nil {
		known = make(map[string]Known, size)
	}
	return &Admission{Accepted: make([]event.Event, 0, size), state: s, known: known, volumes: pendingVolumes{state: s, size: size}}
}

// Offer accepts an event, finds it a duplicate, or refuses it and changes nothing.
func (a *Admission) Offer(c *event.Candidate) (Outcome, *fault.Error) {
	if (c.Kind == event.Profile || c.Kind == event.Post) && a.state.erased.Get(a.state.members.Find(c.User)) {
		return Outcome{Duplicate: true}, nil
	}
	own := a.known[c.ID]
	if own.Logged && own.Digest == c.Digest {
		return Outcome{Duplicate: true, Retracted: c.Retractable() && own.retracted()}, nil
	}
	if own.Logged {
		return Outcome{}, fault.New(fault.Conflict, "id_conflict", "id: "+strconv.Quote(c.ID)+" already names an event with other content")
	}
	e, target := c.Event, Known{}
	if e.Target != "" {
		target = a.known[e.Target]
		if refusal := completeFromTarget(&e, c, target); refusal != nil {
			return Outcome{}, refusal
		}
	}
	if c.TimeSource != event.Stated && (e.Kind != event.Score || e.Target == "") {
		e.Undated, e.At = true, a.receipts.next(&a.state.receipts, c)
	}
	if e.Kind == event.Membership || e.Kind == event.Group {
		if refusal := a.admitKind(e.GroupID().Kind); refusal != nil {
			return Outcome{}, refusal
		}
	}
	if e.Kind == event.Profile || e.Kind == event.Membership {
		e.Reach = event.FromItsTime
		if e.Undated {
			e.Reach = event.OverHistory
		}
	}
	var effect effect
	var restated *event.Event
	var refusal *fault.Error
	if concernsLinks(&e, target) {
		effect, refusal = a.placeLink(&e, own, target)
	} else {
		effect, restated, refusal = a.correctScores(&e, own)
	}
	if refusal != nil {
		return Outcome{}, refusal
	}
	if e.Undated {
		a.receipts.note(e.At)
	}

	logged := a.accept(e, effect.undone)
	a.known[e.ID] = Known{Logged: true, Digest: e.Digest, Event: logged, CancelledBy: own.CancelledBy, Chain: own.Chain}
	if e.Target == "" && own.CancelledBy == nil {
		return Outcome{}, nil
	}
	a.recordCorrection(logged, effect)
	if restated != nil {
		known := a.known[restated.ID]
		restated.Digest = known.Digest
		known.Event = a.accept(*restated, effect.standing)
		a.known[restated.ID], known.Chain.current().Live = known, []*event.Event{known.Event}
	}
	return Outcome{Retracted: e.Void && a.known[e.ID].retracted()}, nil
}

// accept appends e with a copy of the event that it cancels. A chain stored in
// format 1 may have several live scores; each further one gets an entry of its own.
func (a *Admission) accept(e event.Event, undone []*event.Event) *event.Event {
	for i, cancelled := range undone {
		cancels := *cancelled
		cancels.Target, cancels.Undoes = "", nil
		cancels.DropMetadata()
		cancels.DropPostContent()
		if i == 0 {
			e.Undoes = &cancels
		} else {
			a.Accepted = append(a.Accepted, event.Event{Kind: event.Retraction, At: e.At, Undoes: &cancels})
		}
	}
	if e.Metadata() != "" && a.state.erased.Get(a.state.members.Find(e.User)) {
		e.DropMetadata()
	}
	a.Accepted = append(a.Accepted, e)
	return &a.Accepted[len(a.Accepted)-1]
}

// correctScores decides what any other event does to the scores before it. restated
// is as effect.restated returns it.
func (a *Admission) correctScores(e *event.Event, own Known) (result effect, restated *event.Event, refusal *fault.Error) {
	result = a.effectOf(e, own)
	e.Void = result.void
	switch {
	case market.Concerns(e) && !e.Void:
		return result, nil, a.addToMarkets(e)
	case len(result.undone) == 1 && market.Concerns(result.undone[0]):
		a.removeFromMarkets(result.undone[0])
		return result, nil, nil
	}
	restated, counted, undone := result.restated(e), e, result.undone
	if restated != nil {
		counted, undone = restated, slices.Concat(undone, result.standing)
	}
	return result, restated, a.volumes.exchange(undone, counted)
}
