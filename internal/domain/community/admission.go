package community

import (
	"strconv"

	"leaderboard/internal/domain/event"
	"leaderboard/internal/domain/fault"
	"leaderboard/internal/domain/member"
	"leaderboard/internal/domain/referral"
)

// Known is what the log says about an event id.
type Known struct {
	// Logged is false for an id that has only been retracted.
	Logged    bool
	Retracted bool
	Digest    uint64
	// Event is the logged event, for an id that the batch retracts.
	Event *event.Event
}

// Admission decides, one event after another, what a batch adds to the log. It
// leaves the State alone, since the batch may yet fail to commit.
type Admission struct {
	// Accepted is what to append, in order.
	Accepted []event.Event

	state     *State
	known     map[string]Known
	tree      *referral.Draft
	newcomers map[event.MemberID]member.Number
	planted   event.Amount
	spent     map[spending]event.Amount
}

type spending struct {
	metric string
	member event.MemberID
}

// Admit starts a batch of up to size events. known must cover each id and target
// among them that the log has; the Admission takes it over.
func (s *State) Admit(known map[string]Known, size int) *Admission {
	if known == nil {
		known = make(map[string]Known, size)
	}
	return &Admission{Accepted: make([]event.Event, 0, size), state: s, known: known, planted: s.planted}
}

// Offer accepts an event, finds it a duplicate, or refuses it.
func (a *Admission) Offer(e event.Event) (duplicate bool, refusal *fault.Error) {
	if e.Kind == event.Profile && a.state.Erased.Get(a.state.Members.Find(e.User)) {
		return true, nil
	}
	own := a.known[e.ID]
	if own.Logged && own.Digest == e.Digest {
		return true, nil
	}
	if own.Logged {
		return false, fault.New(fault.Conflict, "id_conflict", "id: "+strconv.Quote(e.ID)+" already names an event with other content")
	}
	e.Void = own.Retracted

	target := a.known[e.Target]
	if target.Logged && !target.Event.Retractable() {
		return false, fault.New(fault.Conflict, "not_retractable",
			"event "+strconv.Quote(e.Target)+" is a "+target.Event.Kind.String()+"; only a score or a referral can be retracted or replaced")
	}
	if target.Logged && !target.Retracted {
		undone := *target.Event
		undone.Target, undone.Undoes = "", nil
		e.Undoes = &undone
	}
	if refusal := a.check(&e); refusal != nil {
		return false, refusal
	}

	a.Accepted = append(a.Accepted, e)
	a.known[e.ID] = Known{Logged: true, Retracted: own.Retracted, Digest: e.Digest, Event: &a.Accepted[len(a.Accepted)-1]}
	if e.Target != "" {
		target.Retracted = true
		a.known[e.Target] = target
	}
	return false, nil
}

// check refuses e, or records its effect on what later events are checked against.
func (a *Admission) check(e *event.Event) *fault.Error {
	var replaced referral.Statement
	if e.Undoes != nil && e.Undoes.Kind == event.Referral {
		replaced = referral.Statement{Member: a.number(e.Undoes.User), EventID: e.Undoes.ID}
	}
	if e.Kind == event.Referral && !e.Void {
		return a.draft().State(referral.Statement{Member: a.number(e.User), EventID: e.ID}, a.number(e.Other), replaced)
	}
	if e.Kind == event.Score && !a.spend(e) {
		return fault.New(fault.Conflict, "amount_limit",
			"amount: the lifetime sum of absolute amounts would pass 900000000000000, for this member and metric or for all plantings")
	}
	if replaced.Member != 0 {
		a.draft().Withdraw(replaced)
	}
	return nil
}

func (a *Admission) spend(e *event.Event) bool {
	amount := e.Amount.Abs()
	if e.Metric == event.Planting {
		if amount > event.MaxAmount-a.planted {
			return false
		}
		a.planted += amount
		return true
	}
	account := spending{e.Metric, e.User}
	spent, drafted := a.spent[account]
	if column := a.state.spent[e.Metric]; !drafted && column != nil {
		spent = column.Get(a.state.Members.Find(e.User))
	}
	if amount > event.MaxAmount-spent {
		return false
	}
	if a.spent == nil {
		a.spent = make(map[spending]event.Amount, cap(a.Accepted))
	}
	a.spent[account] = spent + amount
	return true
}

func (a *Admission) draft() *referral.Draft {
	if a.tree == nil {
		a.tree = a.state.Tree.Draft()
	}
	return a.tree
}

// number gives a member whom the state does not know a number for this batch.
func (a *Admission) number(id event.MemberID) member.Number {
	if m := a.state.Members.Find(id); m != 0 {
		return m
	}
	if a.newcomers == nil {
		a.newcomers = map[event.MemberID]member.Number{}
	}
	if a.newcomers[id] == 0 {
		a.newcomers[id] = member.Number(a.state.Members.Len() + len(a.newcomers) + 1)
	}
	return a.newcomers[id]
}
