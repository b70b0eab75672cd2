package community

import (
	"strings"

	"leaderboard/internal/domain/event"
	"leaderboard/internal/domain/fault"
	"leaderboard/internal/domain/member"
	"leaderboard/internal/domain/pack"
)

// volumes holds the sums of the live scores' absolute amounts. Keeping each within
// event.MaxAmount keeps every total from overflowing. Plantings add up across
// members, so they have one sum; other metrics have one for each member.
type volumes struct {
	planted  event.Amount
	byMetric map[string]*member.Column[event.Amount]
}

func (v *volumes) of(metric string, m member.Number) event.Amount {
	if metric == event.Planting {
		return v.planted
	}
	if column := v.byMetric[metric]; column != nil {
		return column.Get(m)
	}
	return 0
}

func (v *volumes) add(metric string, m member.Number, amount event.Amount) {
	if metric == event.Planting {
		v.planted += amount
		return
	}
	column := v.column(metric)
	column.Set(m, column.Get(m)+amount)
}

func (v *volumes) column(metric string) *member.Column[event.Amount] {
	column := v.byMetric[metric]
	if column == nil {
		if v.byMetric == nil {
			v.byMetric = map[string]*member.Column[event.Amount]{}
		}
		column = new(member.Column[event.Amount])
		v.byMetric[strings.Clone(metric)] = column
	}
	return column
}

func (v *volumes) snapshot() volumes {
	byMetric := make(map[string]*member.Column[event.Amount], len(v.byMetric))
	for metric, column := range v.byMetric {
		byMetric[metric] = new(column.Snapshot())
	}
	return volumes{v.planted, byMetric}
}

func (v *volumes) write(w *pack.Writer) {
	w.Int(int64(v.planted))
	w.Count(len(v.byMetric))
	for metric, column := range v.byMetric {
		w.Text(metric)
		member.WriteColumn(w, column)
	}
}

func (v *volumes) read(r *pack.Reader) {
	v.planted = event.Amount(r.Int())
	for range r.Count() {
		member.ReadColumn(r, v.column(r.Text()))
	}
}

// pendingVolumes is the volumes as a batch that is not yet committed changes them.
type pendingVolumes struct {
	state *State
	size  int
	// planted and changes are differences from the state.
	planted event.Amount
	changes map[volumeKey]event.Amount
}

type volumeKey struct {
	metric string
	member event.MemberID
}

// exchange gives back the amounts of undone and takes that of e, if it counts. A
// refusal changes nothing.
func (p *pendingVolumes) exchange(undone []*event.Event, e *event.Event) *fault.Error {
	for _, score := range undone {
		p.add(score, -score.Amount.Abs())
	}
	if !e.Scoring() {
		return nil
	}
	if e.Amount.Abs() <= event.MaxAmount-p.used(e) {
		p.add(e, e.Amount.Abs())
		return nil
	}
	for _, score := range undone {
		p.add(score, score.Amount.Abs())
	}
	return fault.New(fault.Conflict, "amount_limit",
		"amount: the lifetime sum of absolute amounts would pass 900000000000000, for this member and metric or for all plantings")
}

func (p *pendingVolumes) used(e *event.Event) event.Amount {
	if e.Metric == event.Planting {
		return p.state.volumes.planted + p.planted
	}
	return p.state.volumes.of(e.Metric, p.state.members.Find(e.User)) + p.changes[volumeKey{e.Metric, e.User}]
}

func (p *pendingVolumes) add(e *event.Event, amount event.Amount) {
	if e.Metric == event.Planting {
		p.planted += amount
		return
	}
	if p.changes == nil {
		p.changes = make(map[volumeKey]event.Amount, p.size)
	}
	p.changes[volumeKey{e.Metric, e.User}] += amount
}
