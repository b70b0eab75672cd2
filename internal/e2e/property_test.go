package e2e

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"leaderboard/internal/testkit/naive"
)

// propertySeed is PROPERTY_SEED, or 1.
var propertySeed = sure(strconv.ParseUint(cmp.Or(os.Getenv("PROPERTY_SEED"), "1"), 10, 64))

// everyBoard crosses a formula and an order with every window and tie rule,
// and adds the options of that formula.
func everyBoard(c *generator, formula, order string) (boards []naive.Board) {
	ties, metric := []string{"shared", "dense", "earliest"}, "points"
	if formula == "team" {
		ties, metric = ties[:2], "planting"
	}
	add := func(b naive.Board, tie string) {
		b.Formula, b.Metric, b.Order, b.Ties = formula, metric, order, tie
		b.TimeZone = oneOf(c, []string{"UTC", "Asia/Shanghai", "America/New_York", "Asia/Kathmandu"})
		boards = append(boards, b)
	}
	for _, b := range []naive.Board{
		{Window: "day"}, {Window: "week"}, {Window: "month"}, {Window: "year"}, {Window: "all"}, {Window: "rolling", Days: 3},
		{Window: "season", StartAt: instant("2026-02-25T00:00:00Z"), EndAt: instant("2026-03-08T12:00:00Z")},
	} {
		for _, tie := range ties {
			add(b, tie)
		}
		if formula == "team" {
			b.CountOwn = true
			add(b, oneOf(c, ties))
		}
	}
	if formula == "sum" {
		for _, aggregate := range []string{"sum", "min", "max"} {
			add(naive.Board{Window: "rolling", Days: 7, Aggregate: aggregate}, oneOf(c, ties))
			add(naive.Board{Window: "rolling", Days: 2, Aggregate: aggregate, EveryDay: true}, oneOf(c, ties))
			add(naive.Board{Window: "rolling", Days: 4, Aggregate: aggregate, Weights: []int{100, 50, 33, 7}}, oneOf(c, ties))
			add(naive.Board{Window: "rolling", Days: 2, Aggregate: aggregate, Weights: []int{90, 15}, EveryDay: true}, oneOf(c, ties))
		}
	}
	return boards
}

func TestEveryBoardEqualsTheNaiveRecomputation(t *testing.T) {
	t.Parallel()
	for i, formula := range []string{"team", "sum", "best", "latest", "count"} {
		for j, order := range []string{"desc", "asc"} {
			t.Run(formula+"/"+order, func(t *testing.T) {
				newSite := []func(*testing.T) *site{postgresSite, sqliteSite}[(i+j)%2]
				c := newGenerator(propertySeed*16 + uint64(2*i+j))
				runTrial(newSite(t), c, everyBoard(c, formula, order))
			})
		}
	}
}

// trial holds a server and the recomputation to the same history.
type trial struct {
	*server
	generator *generator
	truth     naive.Log
	boards    map[string]naive.Board
	slugs     []string
}

// runTrial crosses the ends of days, weeks, a month and a season, and a change
// to daylight saving. Half of the boards see every event arrive; the other half
// are built from the log, as all are after a restart.
func runTrial(site *site, c *generator, boards []naive.Board) {
	site.setClock("2026-02-27T10:30:00Z")
	tr := &trial{server: site.start("--finalize-grace=8760h"), generator: c, boards: map[string]naive.Board{}}
	tr.truth.Hidden = map[string]bool{}
	c.Shuffle(len(boards), func(i, j int) { boards[i], boards[j] = boards[j], boards[i] })
	tr.defineAll(boards[:len(boards)/2])
	tr.feed(160)
	tr.defineAll(boards[len(boards)/2:])

	for round, now := range []string{"02-27T16:00", "02-28T23:30", "03-02T05:00", "03-08T07:30", "03-09T04:30"} {
		site.setClock("2026-" + now + ":00Z")
		tr.compareAll(0)
		tr.feed(70)
		if round%2 == 1 {
			tr.refresh()
			tr.compareAll(1 + c.IntN(8))
		}
		if round == 2 {
			tr.compareAll(0)
			tr.server = tr.restart()
		}
	}
	tr.compareAll(0)
	tr.server = tr.restart()
	tr.refresh()
	tr.compareAll(0)
	tr.compareEveryPastPeriod()
	if status, _, stderr := site.command("verify", "--url", tr.url, "--token", adminToken); status != 0 {
		site.t.Errorf("verify exited with %d: %s", status, stderr)
	}
}

func (tr *trial) defineAll(boards []naive.Board) {
	for _, b := range boards {
		slug := fmt.Sprint("b", len(tr.slugs))
		b.Created = tr.now()
		tr.define(slug, b)
		tr.boards[slug], tr.slugs = b, append(tr.slugs, slug)
	}
}

// feed sends a round of events in batches of any size, and hides or restores a
// member here and there.
func (tr *trial) feed(count int) {
	tr.truth.Now = tr.now()
	for events := tr.generator.round(tr.now(), count); len(events) > 0; {
		size := min(len(events), oneOf(tr.generator, []int{1, 2, 5, 40}))
		outcomes, refused := map[naive.Outcome]int{}, []int{}
		for i, e := range events[:size] {
			outcome := tr.truth.Add(e)
			outcomes[outcome]++
			if outcome == naive.Refused {
				refused = append(refused, i)
			}
		}
		a := tr.post(events[:size]...)
		got, rejected := decoded[receipt](a), []int{}
		for _, r := range got.Rejected {
			rejected = append(rejected, r.Index)
		}
		if got.Accepted != outcomes[naive.Accepted] || got.Duplicates != outcomes[naive.Duplicate] || !slices.Equal(rejected, refused) {
			tr.t.Fatalf("seed %d: %s\n got %s\nwant outcomes %v, refusing %v", propertySeed, asJSON(events[:size]), a.body, outcomes, refused)
		}
		events = events[size:]

		if tr.generator.IntN(4) == 0 {
			member := oneOf(tr.generator, tr.generator.members[:4])
			tr.truth.Hidden[member] = !tr.truth.Hidden[member]
			tr.admin(map[bool]string{true: "PUT", false: "DELETE"}[tr.truth.Hidden[member]], "/members/"+member+"/hidden", "")
		}
	}
}

// compareAll checks, on every board, the period of some days ago. An ended period shows late changes only after a refresh.
func (tr *trial) compareAll(daysAgo int) {
	for _, slug := range tr.slugs {
		b := tr.boards[slug]
		if b.Window == "season" && !tr.now().Before(b.EndAt) && daysAgo == 0 {
			continue
		}
		tr.comparePeriod(slug, b.Key(tr.now().AddDate(0, 0, -daysAgo)))
	}
}

// compareEveryPastPeriod goes back to before the first event, on the boards that
// show the tree and the regions of each day. On the others it goes back a day.
func (tr *trial) compareEveryPastPeriod() {
	for _, slug := range tr.slugs {
		var keys []string
		b, days := tr.boards[slug], 2
		if b.Formula == "team" || b.Window == "day" {
			days = 19
		}
		for daysAgo := range days {
			keys = append(keys, b.Key(tr.now().AddDate(0, 0, -daysAgo)))
		}
		for _, key := range slices.Compact(keys) {
			tr.comparePeriod(slug, key)
		}
	}
}

// comparePeriod checks a period's list, and one other read.
func (tr *trial) comparePeriod(slug, key string) {
	b := tr.boards[slug]
	v := view{tr, slug, key, oneOf(tr.generator, tr.generator.members), tr.truth.Rank(b, key)}
	v.compareList()
	reads := []func(){v.compareStandings, v.compareAround, v.compareFriends, v.compareRegion, v.compareExport}
	if b.Formula == "team" && !b.CountOwn {
		reads = append(reads, v.compareTeams)
	}
	oneOf(tr.generator, reads)()
	if tr.t.Failed() {
		tr.t.Fatalf("seed %d, at %s, period %s, as %s, on %s", propertySeed, tr.now().UTC().Format(time.RFC3339), key, v.member, asJSON(b))
	}
}

// view is one period of one board, as one member reads it.
type view struct {
	*trial
	slug, key, member string
	want              naive.Ranking
}

func (v view) path(route string) string { return v.slug + route + "?period=" + v.key }

func (v view) compare(what string, got shownEntries, want []naive.Row) {
	v.t.Helper()
	profiles := v.truth.Profiles()
	same(v.t, what, spell(got, func(e shownEntry) string {
		return fmt.Sprintf("%s(%s,%s,%s)", e, e.TotalTeamPlanting, e.MaxDirectTeamPlanting, e.Nickname)
	}), spell(want, func(r naive.Row) string {
		return fmt.Sprintf("%d:%s=%s(%s,%s,%s)", r.Rank, r.UserID, r.Score, r.Total, r.Largest, profiles[r.UserID].Nickname)
	}))
}

func (v view) compareList() {
	got := v.list(v.path(""))
	v.compare("list", got.Rankings, v.want.Rows)
	same(v.t, "key and count", fmt.Sprint(got.Period.Key, " ", got.TotalCount), fmt.Sprint(v.key, " ", len(v.want.Rows)))
}

func (v view) compareExport() {
	got, _ := v.exported(v.slug, v.key)
	v.compare("export", got, v.want.Rows)
}

func (v view) compareAround() {
	v.compare("around-me", v.listAs(v.member, v.path("/around-me")+"&radius=2").Rankings, v.want.Around(v.member, 2))
}

func (v view) compareStandings() {
	figures := v.truth.Figures(v.boards[v.slug], v.key)
	standings := v.standings(v.slug, v.key, v.generator.members)
	for i, member := range v.generator.members {
		got := standings[i]
		v.compareStanding(member, got, v.want)
		if !v.truth.Hidden[member] {
			same(v.t, "team figures of "+member, [2]naive.Amount{got.TotalTeamPlanting, got.MaxDirectTeamPlanting},
				[2]naive.Amount{figures[member].Total, figures[member].Largest})
		}
	}
}

func (v view) compareStanding(member string, got shownStanding, among naive.Ranking) {
	at := among.Index(member)
	if at < 0 {
		same(v.t, "rank of "+member, got.Rank, 0)
		return
	}
	row := among.Rows[at]
	v.compare("standing", shownEntries{got.shownEntry}, []naive.Row{row})
	same(v.t, "position, count, top percent and gap of "+member,
		fmt.Sprint(got.DisplayPosition, got.TotalCount, got.TopPercent, got.ToNextRank),
		fmt.Sprint(at+1, len(among.Rows), among.TopPercent(row), among.ToNextRank(row)))
}

func (v view) compareFriends() {
	friends := v.truth.Friends(v.member)
	got := slices.DeleteFunc(v.listAs(v.member, v.path("/friends")).Rankings, func(e shownEntry) bool {
		return e.UserID == v.member && e.Rank == 0
	})
	v.compare("friends", got, v.want.Among(func(m string) bool { return m == v.member || friends[m] }).Rows)
	for _, e := range got {
		if at := v.want.Index(e.UserID); at >= 0 {
			same(v.t, "globalRank of "+e.UserID, e.GlobalRank, v.want.Rows[at].Rank)
		}
	}
}

func (v view) compareRegion() {
	provinces := v.truth.Regions(v.boards[v.slug], v.key, func(e naive.Event) string { return e.ProvinceCode })
	cities := v.truth.Regions(v.boards[v.slug], v.key, func(e naive.Event) string { return e.CityCode })
	province, city := oneOf(v.generator, generatedProvinces), cities[v.member]
	v.compare("province "+province, v.list(v.path("")+"&province="+province).Rankings,
		v.want.Among(func(m string) bool { return provinces[m] == province }).Rows)
	v.compareStanding(v.member, v.myRank(v.member, v.slug+"&scope=city&period="+v.key),
		v.want.Among(func(m string) bool { return city != "" && cities[m] == city }))
}

func (v view) compareTeams() {
	leader := oneOf(v.generator, v.generator.members[:6])
	teams := v.truth.Figures(v.boards[v.slug], v.key)[leader].Teams
	directs := slices.SortedFunc(maps.Keys(teams), func(x, y string) int { return cmp.Or(cmp.Compare(teams[y], teams[x]), cmp.Compare(x, y)) })
	same(v.t, "teams of "+leader, v.myTeam(leader, v.path("/my-team")), spell(directs, func(direct string) string {
		word := fmt.Sprintf("%s=%s", direct, teams[direct])
		if v.truth.Hidden[direct] { // Their team counts, without their name.
			word = strings.TrimPrefix(word, direct)
		}
		if direct == directs[0] {
			return "(" + word + ")"
		}
		return word
	}))
}
