package community

import (
	"slices"
	"strconv"

	"leaderboard/internal/domain/event"
	"leaderboard/internal/domain/fault"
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
	// Accepted is what to append, in order.
	Accepted []event.Event

	state     *State
	known     map[string]Known
	tree      *referral.PendingTree
	newcomers map[event.MemberID]member.Number
	volumes   pendingVolumes
	receipts  receipts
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
	if c.Kind == event.Profile && a.state.erased.Get(a.state.members.Find(c.User)) {
		return Outcome{Duplicate: true}, nil
	}
	own := a.known[c.ID]
	if own.Logged && own.Digest == c.Digest {
		return Outcome{Duplicate: true, Retracted: c.Retractable() && own.retracted()}, nil
	}
	if own.Logged {
		return Outcome{}, fault.New(fault.Conflict, "id_conflict", "id: "+strconv.Quote(c.ID)+" already names an event with other content")
	}
	e := c.Event
	if e.Target != "" {
		if refusal := completeFromTarget(&e, c, a.known[e.Target]); refusal != nil {
			return Outcome{}, refusal
		}
	}
	effect := a.effectOf(&e, own)
	e.Void = effect.void
	restated, counted, undone := effect.restated(&e), &e, effect.undone
	if restated != nil {
		counted, undone = restated, slices.Concat(undone, effect.standing)
	}
	if refusal := a.check(counted, undone); refusal != nil {
		return Outcome{}, refusal
	}
	if c.TimeSource != event.Stated && (e.Kind != event.Score || e.Target == "") {
		e.Undated, e.At = true, a.receipts.next(&a.state.receipts, c)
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
		if i == 0 {
			e.Undoes = &cancels
		} else {
			a.Accepted = append(a.Accepted, event.Event{Kind: event.Retraction, At: e.At, Undoes: &cancels})
		}
	}
	a.Accepted = append(a.Accepted, e)
	return &a.Accepted[len(a.Accepted)-1]
}

// check refuses e, or records its effect on what later events are checked against.
func (a *Admission) check(e *event.Event, undone []*event.Event) *fault.Error {
	var replaced referral.Referral
	if len(undone) > 0 && undone[0].Kind == event.Referral {
		replaced = referral.Referral{Member: a.number(undone[0].User), EventID: undone[0].ID}
	}
	switch {
	case e.Kind == event.Referral && !e.Void:
		return a.pendingTree().Add(referral.Referral{Member: a.number(e.User), EventID: e.ID}, a.number(e.Other), replaced)
	case replaced.Member != 0:
		a.pendingTree().Withdraw(replaced)
		return nil
	default:
		return a.volumes.exchange(undone, e)
	}
}

func (a *Admission) pendingTree() *referral.PendingTree {
	if a.tree == nil {
		a.tree = a.state.tree.Pending()
	}
	return a.tree
}

// number gives a member whom the state does not know a number for this batch.
func (a *Admission) number(id event.MemberID) member.Number {
	if m := a.state.members.Find(id); m != 0 {
		return m
	}
	if a.newcomers == nil {
		a.newcomers = map[event.MemberID]member.Number{}
	}
	if a.newcomers[id] == 0 {
		a.newcomers[id] = member.Number(a.state.members.Len() + len(a.newcomers) + 1)
	}
	return a.newcomers[id]
}
