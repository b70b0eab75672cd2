package ranking

import (
	"encoding/json"

	"leaderboard/internal/domain/event"
	"leaderboard/internal/domain/member"
)

// Payments is what a finalized revision pays: its Payees, in their order.
type Payments struct {
	List       []Payment
	PrizeTotal json.Number
}

// Payment is an entrant's prize, and its Change from the revision before. Rank is 0
// for one who is no longer ranked.
type Payment struct {
	// Key is set on a split board.
	Key    string
	UserID event.MemberID
	// Member is 0 for a group or a tag's value.
	Member member.Number
	Rank   int
	*Award
	Change event.Amount
}

// Payments takes the Final result of the revision before r's, which is zero for the first.
// Neither ever changes, so r keeps the list for the pages that follow.
func (r *LeaderboardRanking) Payments(before Result) *Payments {
	if known := r.derived.payments.Load(); known != nil {
		return known
	}
	result := r.Final()
	payments := &Payments{PrizeTotal: r.PrizeTotal(result.Prizes)}
	for d := range result.Payees(before) {
		payments.List = append(payments.List, Payment{d.Key, d.UserID, d.Member, d.New.Rank, d.New.Award, d.New.Award.Prize - d.Old.Award.Prize})
	}
	r.derived.payments.Store(payments)
	return payments
}
