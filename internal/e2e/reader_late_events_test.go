package e2e

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"leaderboard/internal/testkit/localserver/servertest"
)

// Nothing here has the copy written anew, so each round changes the day's start in place.
func TestAReadersRanksAtTheDayStartFollowLateEventsRefundsAndMovesFromTwoInstances(t *testing.T) {
	boards := [][3]string{
		{"shared", `"formula":"sum"`, ""},
		{"columns", `"formula":"best","order":"asc","thenBy":[{"formula":"count"}]`, ""},
		{"dense", `"formula":"sum","ties":"dense"`, ""},
		{"maps", `"formula":"count","splitBy":"tag:map"`, "m1"},
		{"within", `"formula":"sum","splitBy":"group:clan"`, "c1"},
		{"clans", `"formula":"count","entrant":"group:clan"`, ""},
	}
	site, dice := postgresSite(t), rand.New(rand.NewPCG(propertySeed, 4))
	p := startPair(site, "--redis-url="+servertest.Redis(t))
	for _, b := range boards {
		p.full.admin("PUT", "/boards/"+b[0], `{"metric":"xp","window":"all",`+b[1]+"}")
	}
	instances := []*server{p.full, site.start(p.full.flags...)}
	var refundable []string
	for round := range 8 {
		var events []string
		for i := range []int{60, 3, 12}[round%3] {
			id, at := fmt.Sprint("e", round, "-", i), fmt.Sprintf("2026-03-%dT0%d:00:00Z", 10+dice.IntN(3)/2, round)
			who := fmt.Sprintf(`"id":%q,"userId":"u%d","occurredAt":%q`, id, dice.IntN(20), at)
			switch kind := dice.IntN(4); {
			case kind == 0:
				events = append(events, fmt.Sprintf(`{%s,"type":"membership","kind":"clan","group":"c%d"}`, who, dice.IntN(3)))
			case kind == 1 && len(refundable) > 0:
				n := dice.IntN(len(refundable))
				events = append(events, fmt.Sprintf(`{"id":%q,"type":"retraction","targetId":%q}`, id, refundable[n]))
				refundable = slices.Delete(refundable, n, n+1)
			default:
				events = append(events, fmt.Sprintf(`{%s,"type":"score","metric":"xp","amount":%d,"tags":{"map":"m%d"}}`, who, 1+dice.IntN(3), dice.IntN(2)))
				refundable = append(refundable, id)
			}
		}
		p.full = instances[round/2%2]
		p.full.admin("POST", "/events", "["+strings.Join(events, ",")+"]")
		p.full.refresh()
		for _, b := range boards {
			p.agree("", "/"+b[0]+"?key="+b[2])
		}
	}
	same(t, "some were ranked at the day's start", strings.Contains(p.reader.get("/leaderboard/shared", "").body, `"rankAtDayStart":1,`), true)
}
