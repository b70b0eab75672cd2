// Package demo is a source of made-up events: a community with some weeks of
// history, which keeps planting.
package demo

import (
	"context"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"leaderboard/internal/app/ingest"
	"leaderboard/internal/app/supervise"
	"leaderboard/internal/domain/event"
)

const (
	members     = 3000
	historyDays = 40
	dailyEvents = 900
)

// Member is someone with a team and friends, for trying the user routes.
var Member = id(3)

var (
	// A nickname is a quality and a tree, in one of two languages.
	qualities = [2][]string{{"Quiet ", "Golden ", "Early ", "Northern ", "Tall ", "Silver ", "Wild "}, {"青", "小", "老", "晨光", "山间"}}
	trees     = [2][]string{{"Cedar", "Maple", "Birch", "Willow", "Ginkgo", "Aspen", "Juniper"}, {"松", "银杏", "榴莲", "梧桐", "白杨"}}
	species   = []string{"cedar", "ginkgo", "maple", "willow"}
	regions   = [][2]string{{"440000", "440100"}, {"440000", "440300"}, {"330000", "330100"}, {"510000", "510100"}, {"460000", "460200"}}
)

type wireEvent struct {
	ID         string            `json:"id"`
	Type       string            `json:"type"`
	OccurredAt time.Time         `json:"occurredAt,omitzero"`
	UserID     string            `json:"userId,omitempty"`
	ReferrerID string            `json:"referrerId,omitempty"`
	FriendID   string            `json:"friendId,omitempty"`
	Amount     int               `json:"amount,omitempty"`
	Nickname   string            `json:"nickname,omitempty"`
	Province   string            `json:"provinceCode,omitempty"`
	City       string            `json:"cityCode,omitempty"`
	Kind       string            `json:"kind,omitempty"`
	Group      string            `json:"group,omitempty"`
	Name       map[string]string `json:"name,omitempty"`
	Tags       map[string]string `json:"tags,omitempty"`
}

func id(n int) string { return fmt.Sprintf("D%05d", n) }

// Seed sends the community and its past. The events are the same each time, so
// seeding again adds only the days that are new.
func Seed(service *ingest.Service, now time.Time) error {
	events := append(community(), groups()...)
	today := now.UTC().Truncate(24 * time.Hour)
	for day := today.AddDate(0, 0, -historyDays); !day.After(today); day = day.AddDate(0, 0, 1) {
		random := rand.New(rand.NewPCG(uint64(day.Unix()), 1))
		for i := range dailyEvents {
			e := planting(fmt.Sprint("demo-planting-", day.Format("20060102-"), i), random)
			// A third fall at midnight, so that a new day is never empty.
			e.OccurredAt = day.Add(time.Duration(max(0, random.IntN(36*60)-12*60)) * time.Minute)
			if !e.OccurredAt.After(now) {
				events = append(events, e)
			}
		}
	}
	for batch := range slices.Chunk(events, event.MaxBatch) {
		if err := send(service, batch); err != nil {
			return err
		}
	}
	return nil
}

func community() (events []wireEvent) {
	random := rand.New(rand.NewPCG(1, 1))
	for n := 1; n <= members; n++ {
		language, region := random.IntN(2), regions[random.IntN(len(regions))]
		name := qualities[language][random.IntN(len(qualities[language]))] + trees[language][random.IntN(len(trees[language]))]
		events = append(events, wireEvent{
			ID: "demo-profile-" + id(n), Type: "profile", UserID: id(n), Nickname: fmt.Sprint(name, " ", random.IntN(99)+1),
			Province: region[0], City: region[1],
		})
		if n == 1 {
			continue
		}
		events = append(events, wireEvent{ID: "demo-referral-" + id(n), Type: "referral", UserID: id(n), ReferrerID: id(1 + random.IntN(min(n-1, 150+n/3)))})
		if friend := 1 + random.IntN(min(n-1, 200)); n < 1500 {
			events = append(events, wireEvent{ID: "demo-friend-" + id(n), Type: "friendship", UserID: id(n), FriendID: id(friend)})
		}
	}
	return events
}

func planting(eventID string, random *rand.Rand) wireEvent {
	planter, amount := 1+random.IntN(members), 1+int(random.ExpFloat64()*3)
	return wireEvent{ID: eventID, Type: "score", UserID: id(planter), Amount: amount, Tags: map[string]string{"species": species[(planter+amount)%len(species)]}}
}

// Plant sends a few plantings every second until ctx ends.
func Plant(ctx context.Context, service *ingest.Service) error {
	random := rand.New(rand.NewPCG(rand.Uint64(), rand.Uint64()))
	for supervise.Sleep(ctx, 700*time.Millisecond) {
		batch := make([]wireEvent, 3)
		for i := range batch {
			batch[i] = planting(fmt.Sprintf("demo-live-%016x", random.Uint64()), random)
		}
		if err := send(service, batch); err != nil && ctx.Err() == nil {
			return err
		}
	}
	return nil
}

func send(service *ingest.Service, events []wireEvent) error {
	body, err := json.Marshal(events)
	if err != nil {
		return err
	}
	result, err := service.Submit(body)
	if err == nil && len(result.Rejected) > 0 {
		return fmt.Errorf("demo event %s: %w", result.Rejected[0].ID, result.Rejected[0].Error)
	}
	return err
}
