package demo

import (
	"context"
	"encoding/json"
	"errors"

	"leaderboard/internal/app/admin"
	"leaderboard/internal/domain/board"
)

var boards = []struct {
	slug       board.Slug
	definition string
}{
	{"league", `{"formula": "sum", "window": "week", "ties": "earliest", "title": {"en": "Weekly league", "zh": "每周联赛"}, "unit": {"en": "trees", "zh": "棵"},
		"league": {"tiers": ["bronze", "silver", "gold"], "size": 30, "promote": 7, "demote": 5}}`},
	{"clans", `{"formula": "sum", "window": "month", "entrant": "group:clan", "title": {"en": "Clans", "zh": "战队榜"}, "unit": {"en": "trees", "zh": "棵"},
		"bands": [{"name": "winner", "toRank": 1, "prize": 500}]}`},
	{"species", `{"formula": "sum", "window": "month", "splitBy": "tag:species", "thenBy": [{"formula": "best"}],
		"title": {"en": "By species", "zh": "树种榜"}, "unit": {"en": "trees", "zh": "棵"}}`},
}

// DefineBoards adds a league, a board of clans and a split board. It leaves alone those
// that exist, since the user may have edited them.
func DefineBoards(ctx context.Context, service *admin.Service) error {
	for _, b := range boards {
		patch := func(d *board.Definition) error { return json.Unmarshal([]byte(b.definition), d) }
		_, err := service.Define(ctx, "demo-admin", b.slug, admin.Precondition{Absent: true}, patch)
		if err != nil && !errors.Is(err, admin.ErrExists) {
			return err
		}
	}
	return nil
}

// groupNames holds each group's kind, code, and name in English and Chinese.
var groupNames = [][4]string{
	{"clan", "cranes", "Cranes", "白鹤队"}, {"clan", "foxes", "Foxes", "赤狐队"}, {"clan", "otters", "Otters", "水獭队"},
	{"clan", "owls", "Owls", "猫头鹰队"}, {"clan", "pandas", "Pandas", "熊猫队"},
	{"province", "440000", "Guangdong", "广东"}, {"province", "330000", "Zhejiang", "浙江"},
	{"province", "510000", "Sichuan", "四川"}, {"province", "460000", "Hainan", "海南"},
	{"city", "440100", "Guangzhou", "广州"}, {"city", "440300", "Shenzhen", "深圳"}, {"city", "330100", "Hangzhou", "杭州"},
	{"city", "510100", "Chengdu", "成都"}, {"city", "460200", "Sanya", "三亚"},
}

const clans = 5

// groups names the clans and regions, and puts every member in a clan.
func groups() (events []wireEvent) {
	for _, g := range groupNames {
		events = append(events, wireEvent{ID: "demo-group-" + g[1], Type: "group", Kind: g[0], Group: g[1], Name: map[string]string{"en": g[2], "zh": g[3]}})
	}
	for n := 1; n <= members; n++ {
		events = append(events, wireEvent{ID: "demo-clan-" + id(n), Type: "membership", UserID: id(n), Kind: "clan", Group: groupNames[n%clans][1]})
	}
	return events
}
