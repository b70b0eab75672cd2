package community

import (
	"maps"
	"slices"
	"strings"

	"leaderboard/internal/domain/board"
	"leaderboard/internal/domain/event"
	"leaderboard/internal/domain/fault"
	"leaderboard/internal/domain/member"
	"leaderboard/internal/domain/pack"
	"leaderboard/internal/domain/ranking"
)

// volumes holds the sums of the live scores' absolute amounts. Keeping each within
// event.MaxAmount keeps every total from overflowing. Plantings add up across
// members, so they have one sum; other metrics have one for each member, and are held to
// one for all members too while a board adds their amounts up.
type volumes struct {
	planted  event.Amount
	byMetric map[string]*member.Amounts
	// totals adds up each column of byMetric. One may have wrapped around, unless a board
	// adds its metric up, and is right again once it is back in range.
	totals map[string]*event.Amount
	// highest is no less than any amount in byMetric.
	highest event.Amount
}

// Metrics returns planting, and then the other metrics that a score has had, by name.
func (s *State) Metrics() []string {
	return append([]string{event.Planting}, slices.Sorted(maps.Keys(s.volumes.byMetric))...)
}

// CheckVolumes refuses rules that would add up more than a figure can hold.
func (s *State) CheckVolumes(r *board.Rules) error {
	for metric, column := range s.volumes.byMetric {
		if !r.AddsAcrossMembers(metric) {
			continue
		}
		room := event.MaxAmount
		for _, volume := range column.All() {
			room -= volume
			if room < 0 {
				return fault.New(fault.Conflict, "amount_limit",
					"metric: the absolute amounts of all members' "+metric+" pass 900000000000000, which is the most that a board can add up")
			}
		}
	}
	return nil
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
	volume := column.Get(m) + amount
	column.Set(m, volume)
	*v.totals[metric] += amount
	v.highest = max(v.highest, volume)
}

func (v *volumes) column(metric string) *member.Amounts {
	column := v.byMetric[metric]
	if column == nil {
		if v.byMetric == nil {
			v.byMetric, v.totals = map[string]*member.Amounts{}, map[string]*event.Amount{}
		}
		column = new(member.Amounts)
		metric = strings.Clone(metric)
		v.byMetric[metric], v.totals[metric] = column, new(event.Amount)
	}
	return column
}

func (v *volumes) snapshot() volumes {
	copied := volumes{v.planted, make(map[string]*member.Amounts, len(v.byMetric)), make(map[string]*event.Amount, len(v.totals)), v.highest}
	for metric, column := range v.byMetric {
		copied.byMetric[metric], copied.totals[metric] = new(column.Snapshot()), new(*v.totals[metric])
	}
	return copied
}

func (v *volumes) write(w *pack.Writer) {
	w.Int(int64(v.planted))
	w.Count(len(v.byMetric))
	for metric, column := range v.byMetric {
		w.Text(metric)
		member.WriteEach(w, column.All(), func(_ member.Number, volume event.Amount) { w.Int(int64(volume)) })
	}
}

func (v *volumes) read(r *pack.Reader) {
	v.planted = event.Amount(r.Int())
	for range r.Count() {
		metric := r.Text()
		column := v.column(metric)
		total := v.totals[metric]
		member.ReadEach(r, func(m member.Number) {
			volume := event.Amount(r.Int())
			column.Set(m, volume)
			*total += volume
			v.highest = max(v.highest, volume)
		})
	}
}

// pendingVolumes is the volumes as a batch that is not yet committed changes them.
type pendingVolumes struct {
	state *State
	size  int
	// planted, changes and totals are differences from the state.
	planted event.Amount
	changes map[volumeKey]event.Amount
	totals  map[string]event.Amount
	// unsummed is what changes lacks. It is added up only if some member could pass the
	// limit if all of taken, the batch's increases up to event.MaxAmount, were theirs.
	unsummed []volumeChange
	taken    event.Amount
}

type volumeChange struct {
	volumeKey
	amount event.Amount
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
	if p.fits(e) && p.fitsTotal(e) {
		p.add(e, e.Amount.Abs())
		return nil
	}
	for _, score := range undone {
		p.add(score, score.Amount.Abs())
	}
	return fault.New(fault.Conflict, "amount_limit",
		"amount: the lifetime sum of absolute amounts would pass 900000000000000, for this member and metric, or for all members in a metric that a team or group adds up")
}

func (p *pendingVolumes) fits(e *event.Event) bool {
	room := event.MaxAmount - e.Amount.Abs()
	if e.Metric == event.Planting {
		return p.state.volumes.planted+p.planted <= room
	}
	if highest := p.state.volumes.highest; highest <= room && p.taken <= room-highest {
		return true
	}
	for _, change := range p.unsummed {
		p.changes[change.volumeKey] += change.amount
	}
	p.unsummed = p.unsummed[:0]
	return p.state.volumes.of(e.Metric, p.state.members.Find(e.User))+p.changes[volumeKey{e.Metric, e.User}] <= room
}

func (p *pendingVolumes) fitsTotal(e *event.Event) bool {
	total := p.totals[e.Metric]
	if logged := p.state.volumes.totals[e.Metric]; logged != nil {
		total += *logged
	}
	return total <= event.MaxAmount-e.Amount.Abs() ||
		!slices.ContainsFunc(p.state.Plans(), func(plan *ranking.Plan) bool { return plan.AddsAcrossMembers(e.Metric) })
}

func (p *pendingVolumes) add(e *event.Event, amount event.Amount) {
	if e.Metric == event.Planting {
		p.planted += amount
		return
	}
	if p.changes == nil {
		p.changes, p.totals, p.unsummed = map[volumeKey]event.Amount{}, map[string]event.Amount{}, make([]volumeChange, 0, p.size)
	}
	p.totals[e.Metric] += amount
	p.taken += min(max(amount, 0), event.MaxAmount-p.taken)
	p.unsummed = append(p.unsummed, volumeChange{volumeKey{e.Metric, e.User}, amount})
}
