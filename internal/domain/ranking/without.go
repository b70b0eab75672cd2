package ranking

import (
	"slices"

	"leaderboard/internal/domain/event"
	"leaderboard/internal/domain/member"
	"leaderboard/internal/domain/pack"
	"leaderboard/internal/domain/ranking/score"
)

// RanksAny reports whether v is one ranking of members, with one of these in it.
func (v Revision) RanksAny(members map[event.MemberID]member.Number) bool {
	ranked, _ := pack.CutTail(v.Data)
	stored := readRevision(ranked)
	if !stored.layout.IsOneRankingOfMembers() {
		return false
	}
	for e := range stored.ranked {
		if members[e.UserID] != 0 {
			return true
		}
	}
	return false
}

// Without returns what PrepareSave would for a closed period of one ranking of members,
// once some of them are hidden. It passes over the stored draft once, and builds no index,
// so only Stored, Fingerprint and Period can be read of the result. That is nil if
// none of the members is ranked. old is the draft's record, and record the one to complete.
func (v Revision) Without(hidden map[event.MemberID]member.Number, old, record Record) (*LeaderboardRanking, error) {
	ranked, wereUnranked := pack.CutTail(v.Data)
	stored := readRevision(ranked)
	if stored.format != revisionFormat || !stored.layout.IsOneRankingOfMembers() {
		return nil, pack.ErrDamaged
	}
	record.Count, record.Fingerprint, record.DetailsFingerprint = 0, old.Fingerprint, old.DetailsFingerprint
	var unranked pack.Writer
	top := make([]Entry, 0, min(old.Count, TopSize))
	entries := pack.InParts(func(w *pack.Writer) {
		var previous event.Amount
		for e := range stored.ranked {
			if m := uint64(hidden[e.UserID]); m != 0 {
				record.Fingerprint -= fingerprint(m, e.Figures)
				record.DetailsFingerprint += detailsFingerprint(m, e.Figures, false) - detailsFingerprint(m, e.Figures, true)
				if f := asUnranked(e.Figures); f != (score.Figures{}) {
					writeLine(&unranked, e.UserID, f, 0)
				}
				continue
			}
			writeLine(w, e.UserID, e.Figures, previous)
			record.Count, previous = record.Count+1, e.Score
			if len(top) < TopSize && !e.Score.IsNone() {
				top = stored.appendToTop(top, *e)
			}
		}
		writePreviousRanks(w, top)
	})
	if record.Count == stored.count {
		return nil, stored.Err()
	}
	stored.previousRanks()
	if stored.More() {
		stored.Fail()
	}
	var header pack.Writer
	stored.write(&header)
	header.Count(record.Count)
	data := pack.WithTail(slices.Insert(entries, 0, header.Compressed()), wereUnranked, [][]byte{unranked.Compressed()})
	prepared := Stored{Record: record, Top: top, Revision: Revision{Position: record.Position, Data: data}}
	return &LeaderboardRanking{Period: record.Period, Stored: prepared, fingerprint: record.Fingerprint}, stored.Err()
}

// appendToTop moves a stored entry up to follow top. Only one that had a row has a previous rank.
func (h *revisionHeader) appendToTop(top []Entry, e Entry) []Entry {
	if e.Position <= TopSize {
		e.PreviousRank = e.Rank
	}
	var above Entry
	if len(top) > 0 {
		above = top[len(top)-1]
	}
	e.Position, e.Rank = len(top)+1, h.rankAfter(&above, &e, len(top))
	return append(top, e)
}
