package league_test

import (
	"cmp"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"leaderboard/internal/domain/board"
	"leaderboard/internal/domain/community"
	"leaderboard/internal/domain/event"
	"leaderboard/internal/domain/ranking"
	"leaderboard/internal/domain/ranking/score"
)

const day = event.Instant(24 * time.Hour)

// game is a daily league named "arena", created on day 0, and its log. It ranks by
// "xp", then by "wins".
type game struct {
	t     testing.TB
	state *community.Writer
	log   []event.Event
	live  map[int]*ranking.Writer
}

func newGame(t testing.TB, rules board.League) *game {
	g := &game{t: t, state: new(community.Writer), live: map[int]*ranking.Writer{}}
	g.define(rules, 0)
	return g
}

func (g *game) must(err error) {
	g.t.Helper()
	if err != nil {
		g.t.Fatal(err)
	}
}

func (g *game) define(rules board.League, at event.Instant) {
	d := board.Definition{Rules: board.Rules{
		Metric: "xp", Formula: board.Sum, Window: board.Day, TimeZone: "UTC", League: &rules,
		ThenBy: []board.Column{{Metric: "wins", Formula: board.Sum}},
	}}
	g.must(ranking.CheckRules(&d.Rules))
	entry, err := community.Defining("arena", d, nil)
	g.must(err)
	entry.At = at
	clear(g.live)
	g.apply(entry)
}

func (g *game) apply(entries ...event.Event) {
	journal, err := g.state.Apply(entries)
	g.must(err)
	g.log = append(g.log, entries...)
	for _, w := range g.live {
		w.Apply(&journal.Change)
	}
}

// build works a day out from the log, as far as it had gone at a time.
func (g *game) build(number int, until event.Instant) *ranking.Writer {
	plan, err := g.state.Plan("arena")
	g.must(err)
	whole := plan.PeriodAt(event.Instant(number) * day)
	w := plan.NewWriterUntil(whole, min(until, whole.End), g.state.Roster())
	for _, e := range g.log {
		count := int32(1)
		if e.Undoes != nil {
			e, count = *e.Undoes, -1
		}
		if e.Kind == event.Score && w.Span().Contains(e.At) {
			w.Add(e.Metric, score.EventOf(&e, g.state.Find(e.User), count))
		}
	}
	w.Rank()
	return w
}

func (g *game) settle(number int) {
	settlement := cmp.Or(g.live[number], g.build(number, board.Forever)).Settlement()
	g.apply(settlement.Entry("arena"))
}

// restart goes on from a checkpoint.
func (g *game) restart() {
	var live []*ranking.LeaderboardRanking
	for _, w := range g.live {
		live = append(live, w.LeaderboardRanking)
	}
	parts, err := g.state.Checkpoint(live)
	g.must(err)
	state, writers, err := community.Restore(parts)
	g.must(err)
	g.state = state
	for _, w := range writers {
		w.Rank()
		g.live[int(w.Period.Start/day)] = w
	}
}

// cohortsOf lists each cohort's members, best first.
func cohortsOf(r *ranking.LeaderboardRanking) map[string][]event.MemberID {
	cohorts := map[string][]event.MemberID{}
	for cohort := range r.Rankings {
		for _, e := range cohort.AppendEntries(nil, cohort.All(), 0, cohort.Count()) {
			cohorts[cohort.Key] = append(cohorts[cohort.Key], e.UserID)
		}
	}
	return cohorts
}

// movesFrom spells the changes of tier logged at or after a position.
func (g *game) movesFrom(position event.Position) string {
	var moves []string
	for _, change := range g.state.League("arena").ChangesFrom(position) {
		for _, move := range change.Moves() {
			moves = append(moves, fmt.Sprint(g.state.ID(move.Member), ":", move.From, ">", move.To, ":", move.Reason))
		}
	}
	slices.Sort(moves)
	return strings.Join(moves, " ")
}

// plain is a league worked out with maps and sorting.
type plain struct {
	board.League
	scores    []event.Event
	retracted map[string]bool
	hidden    map[event.MemberID]bool
	// tiers holds them by day, from day 0 to the first that is not settled.
	tiers []map[event.MemberID]int
}

func (p *plain) cohorts(number int, until event.Instant) map[string][]event.MemberID {
	tiers := p.tiers[min(max(0, number), len(p.tiers)-1)]
	keys, filled, totals := map[event.MemberID]string{}, map[int]int{}, map[event.MemberID]map[string]event.Amount{}
	for _, e := range p.scores {
		if e.At < event.Instant(number)*day || e.At >= event.Instant(number+1)*day {
			continue
		}
		if tier := tiers[e.User]; keys[e.User] == "" {
			keys[e.User] = fmt.Sprint(p.Tiers[tier], "-", filled[tier]/p.Size+1)
			filled[tier]++
		}
		if !p.retracted[e.ID] && !p.hidden[e.User] && e.At < until {
			if totals[e.User] == nil {
				totals[e.User] = map[string]event.Amount{}
			}
			totals[e.User][e.Metric] += e.Amount
		}
	}
	cohorts := map[string][]event.MemberID{}
	for _, id := range slices.SortedFunc(maps.Keys(totals), func(a, b event.MemberID) int {
		return cmp.Or(cmp.Compare(totals[b]["xp"], totals[a]["xp"]), cmp.Compare(totals[b]["wins"], totals[a]["wins"]), cmp.Compare(a, b))
	}) {
		cohorts[keys[id]] = append(cohorts[keys[id]], id)
	}
	return cohorts
}

func (p *plain) settle(number int) (moves []string) {
	before := p.tiers[number]
	after := maps.Clone(before)
	for _, members := range p.cohorts(number, board.Forever) {
		for i, id := range members {
			if tier := before[id]; i < p.Promote && tier+1 < len(p.Tiers) {
				after[id], moves = tier+1, append(moves, fmt.Sprint(id, ":", p.Tiers[tier], ">", p.Tiers[tier+1], ":promoted"))
			} else if i >= p.Size-p.Demote && tier > 0 {
				after[id], moves = tier-1, append(moves, fmt.Sprint(id, ":", p.Tiers[tier], ">", p.Tiers[tier-1], ":demoted"))
			}
		}
	}
	p.tiers = append(p.tiers, after)
	return moves
}

// randomEntry is a score of today, of tomorrow or of days before, a retraction or a hiding.
func (p *plain) randomEntry(random *rand.Rand, today int) event.Event {
	id := event.MemberID(fmt.Sprint("m", random.IntN(20)))
	switch kind := random.IntN(20); {
	case kind == 0:
		p.hidden[id] = random.IntN(3) == 0
		return event.Event{Kind: event.Hidden, User: id, On: p.hidden[id]}
	case kind < 3 && len(p.scores) > 0:
		if target := p.scores[random.IntN(len(p.scores))]; !p.retracted[target.ID] {
			p.retracted[target.ID] = true
			return event.Event{Kind: event.Retraction, Undoes: &target}
		}
	}
	number := today + []int{0, 0, 0, 0, 0, 1, -1, -2}[random.IntN(8)]
	e := event.Event{
		ID: fmt.Sprint(len(p.scores)), Kind: event.Score, User: id, Metric: []string{"xp", "wins"}[random.IntN(2)],
		Amount: event.Amount(random.IntN(4)-1) * event.One, At: event.Instant(number)*day + event.Instant(random.Int64N(int64(day))),
	}
	p.scores = append(p.scores, e)
	return e
}

func TestCohortsAndTiersEqualAPlainRecomputation(t *testing.T) {
	const days = 6
	for seed := range uint64(25) {
		random := rand.New(rand.NewPCG(seed, 0))
		rules := board.League{Tiers: []string{"tin", "semi-pro", "gold"}[:1+random.IntN(3)], Size: 2 + random.IntN(4), Promote: random.IntN(3)}
		rules.Demote = random.IntN(rules.Size - rules.Promote + 1)
		g := newGame(t, rules)
		p := &plain{League: rules, retracted: map[string]bool{}, hidden: map[event.MemberID]bool{}, tiers: []map[event.MemberID]int{{}}}
		check := func(what string, number int, until event.Instant, r *ranking.LeaderboardRanking) {
			if got, want := cohortsOf(r), p.cohorts(number, until); !maps.EqualFunc(got, want, slices.Equal) {
				t.Fatalf("seed %d, day %d, %s:\n got %v\nwant %v", seed, number, what, got, want)
			}
		}
		var moves []string
		g.live[0] = g.build(0, board.Forever)
		for today := range days {
			g.live[today+1] = g.build(today+1, board.Forever)
			for range 8 {
				batch := make([]event.Event, 1+random.IntN(9))
				for i := range batch {
					batch[i] = p.randomEntry(random, today)
				}
				g.apply(batch...)
				if random.IntN(8) == 0 {
					g.restart()
				}
			}
			earlier := g.live[today+1].Snapshot(g.state.Snapshot().Roster())
			was := cohortsOf(earlier)
			g.settle(today)
			moves = append(moves, p.settle(today)...)
			if !maps.EqualFunc(cohortsOf(earlier), was, slices.Equal) {
				t.Fatalf("seed %d: a settlement changed a snapshot", seed)
			}
			for number, w := range g.live {
				check("live", number, board.Forever, w.LeaderboardRanking)
			}
		}
		for number := -2; number <= days; number++ {
			noon := event.Instant(number)*day + day/2
			check("from the log", number, board.Forever, g.build(number, board.Forever).LeaderboardRanking)
			check("at noon", number, noon, g.build(number, noon).LeaderboardRanking)
		}
		slices.Sort(moves)
		if got, want := g.movesFrom(0), strings.Join(moves, " "); got != want {
			t.Fatalf("seed %d, moves:\n got %s\nwant %s", seed, got, want)
		}
	}
}

// play gives each member a score on a day, the first the best.
func (g *game) play(number int, members string) {
	for i, id := range strings.Fields(members) {
		g.apply(event.Event{Kind: event.Score, User: event.MemberID(id), Metric: "xp", Amount: event.Amount(100-i) * event.One, At: event.Instant(number) * day})
	}
}

func TestMembersFollowTheirTierThroughANewDefinition(t *testing.T) {
	for tiers, want := range map[string]struct{ cohorts, moves string }{
		"tin steel gold":       {"map[gold-1:[a] steel-1:[b] tin-1:[c new]]", ""},
		"one two three":        {"map[one-1:[c new] three-1:[a] two-1:[b]]", ""},
		"wood tin iron gold":   {"map[gold-1:[a] iron-1:[b] tin-1:[c] wood-1:[new]]", ""},
		"tin iron silver gold": {"map[gold-1:[a] iron-1:[b] tin-1:[c new]]", ""},
		"gold iron tin":        {"map[gold-1:[a new] iron-1:[b] tin-1:[c]]", ""},
		"tin gold":             {"map[gold-1:[a] tin-1:[b c new]]", "b:iron>tin:tierRemoved"},
		"tin iron":             {"map[iron-1:[a b] tin-1:[c new]]", "a:gold>iron:tierRemoved"},
		"iron gold":            {"map[gold-1:[a] iron-1:[b c new]]", "c:tin>iron:tierRemoved"},
	} {
		g := newGame(t, board.League{Tiers: []string{"tin", "iron", "gold"}, Size: 3, Promote: 2})
		g.play(0, "a b c")
		g.settle(0)
		g.play(1, "a")
		g.settle(1)
		g.play(2, "a b c new")
		g.define(board.League{Tiers: strings.Fields(tiers), Size: 9}, 2*day+1)
		g.restart()
		if got := fmt.Sprint(cohortsOf(g.build(2, board.Forever).LeaderboardRanking)); got != want.cohorts {
			t.Errorf("%s: got %s, want %s", tiers, got, want.cohorts)
		}
		if got := g.movesFrom(g.state.Position()); got != want.moves {
			t.Errorf("%s: moved %s, want %s", tiers, got, want.moves)
		}
		g.play(1, "x y z w b")
		if got := fmt.Sprint(cohortsOf(g.build(1, board.Forever).LeaderboardRanking)); got != "map[iron-1:[a b] tin-1:[x y z] tin-2:[w]]" {
			t.Errorf("%s: the day before became %s", tiers, got)
		}
	}
}
