package wire

import "leaderboard/internal/app/query"

// Receipt is the reply to a batch of events. It accounts for each of them.
type Receipt struct {
	Accepted   int `json:"accepted"`
	Duplicates int `json:"duplicates"`
	// Retracted counts the accepted and duplicate events that a retraction has cancelled.
	Retracted int `json:"retracted"`
	// Void holds the indexes of the accepted ones among those.
	Void     []int       `json:"void"`
	Rejected []Rejection `json:"rejected"`
}

// Append adds the receipt of a later part of the same batch, which starts at index first.
func (r *Receipt) Append(next Receipt, first int) {
	r.Accepted += next.Accepted
	r.Duplicates += next.Duplicates
	r.Retracted += next.Retracted
	for _, index := range next.Void {
		r.Void = append(r.Void, first+index)
	}
	for _, rejection := range next.Rejected {
		rejection.Index += first
		r.Rejected = append(r.Rejected, rejection)
	}
}

// Rejection explains why the event at Index of a batch was not stored.
type Rejection struct {
	Index   int    `json:"index"`
	Code    string `json:"code"`
	Message string `json:"message"`
}

// Findings holds the state of each event that was looked up, at a position of the log.
type Findings struct {
	Position int64              `json:"position"`
	States   []query.EventState `json:"states"`
	// SupersededBy holds, for each superseded event, the id of the one that holds instead.
	SupersededBy []string     `json:"supersededBy"`
	Moves        []query.Move `json:"moves"`
}

// Append adds the findings of the events that follow f's.
func (f *Findings) Append(next Findings) {
	for _, move := range next.Moves {
		move.Index += len(f.States)
		f.Moves = append(f.Moves, move)
	}
	f.Position, f.States, f.SupersededBy = max(f.Position, next.Position), append(f.States, next.States...), append(f.SupersededBy, next.SupersededBy...)
}

// EndedPeriods names a board's first and last ended periods that are not history.
type EndedPeriods struct {
	Board string `json:"board"`
	First string `json:"first"`
	Last  string `json:"last"`
}

// Intake is what a sender needs to know before its first batch.
type Intake struct {
	// TimeZone is the daily board's zone.
	TimeZone string `json:"timeZone"`
	// EarlierTimeZones are the other zones that it has had.
	EarlierTimeZones []string `json:"earlierTimeZones"`
	// LatestMetrics are the metrics that a board ranks by the latest score.
	LatestMetrics []string `json:"latestMetrics"`
	// EndedPeriods are those of team boards, which a referral without a time does not reach.
	EndedPeriods []EndedPeriods `json:"endedPeriods"`
	MaxEvents    int            `json:"maxEvents"`
	MaxBodyBytes int            `json:"maxBodyBytes"`
}
