package ranking

import (
	"bufio"
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"

	"github.com/cespare/xxhash/v2"

	"leaderboard/internal/domain/event"
	"leaderboard/internal/domain/ranking/index"
	"leaderboard/internal/domain/ranking/score"
)

// Content stands for all that a revision holds of a ranking but the previous ranks. Two
// that are equal have, in all likelihood, the same entrants with the same figures, and
// so the same ranks. Working one out takes no sorting.
type Content struct {
	// Count is the number of entries that are ranked.
	Count int

	ordering index.Ordering
	layout   Layout
	isTeam   bool
	// lines and contributions add up the hashes of lines, ranked or not.
	lines, contributions uint64
}

func (c *Content) add(key string, id event.MemberID, f *score.Figures) {
	hash := mix(mix(xxhash.Sum64String(string(id)), 0), uint64(f.Score))
	if f.Total|f.Largest|f.Own|f.Size|event.Amount(f.At) != 0 {
		for _, figure := range [...]event.Amount{f.Total, f.Largest, f.Own, f.Size, event.Amount(f.At)} {
			hash = mix(hash, uint64(figure))
		}
	}
	for i, text := range [...]string{key, string(f.ThenBy), f.Winner} {
		if text != "" {
			hash = mix(hash, xxhash.Sum64String(text)+uint64(i))
		}
	}
	if f.Barred {
		hash = mix(hash, 1)
	}
	if f.Qualified {
		hash = mix(hash, 2)
		c.Count++
	}
	c.lines += hash
}

// Content describes r, which may have been ranked only as far as its top.
func (r *LeaderboardRanking) Content() Content {
	c, ids := Content{ordering: r.all.Ordering, layout: r.Layout, isTeam: r.IsTeam}, r.ids()
	for l := range r.scorer.Members() {
		f := r.scorer.Figures(l)
		switch id := ids.ID(r.entrantOf(l)); {
		case !r.isListed(l, f):
			f = asUnranked(f)
			if f != (score.Figures{}) {
				c.add(r.keyOfLine(l), id, &f)
			}
		case r.keys != nil:
			c.add(r.keys.name(r.filedUnder(l)), id, &f)
		default:
			c.add("", id, &f)
		}
	}
	if r.contributions != nil {
		c.contributions = r.contributions.Content().lines
	}
	return c
}

// RankTop is Rank for a caller who reads only Top and Content, and sorts no more than
// those need. Rank may follow it.
func (w *Writer) RankTop() {
	w.topOnly = true
	w.Rank()
	w.topOnly = false
}

// Survey is what one pass over a Revision finds, without building its ranking.
type Survey struct {
	Content Content
	// Digest and PrizeTotal are worked out from the entries, unless the revision is a draft.
	Digest     string
	PrizeTotal json.Number

	previousRanks uint64
}

// Survey fails with pack.ErrDamaged, also for entries that are out of order.
func (v Revision) Survey() (s Survey, err error) {
	stored := readRevision(v.Data)
	s.Content = Content{ordering: stored.Ordering, layout: stored.layout, isTeam: stored.isTeam}
	if !stored.layout.RanksMembers() {
		var contributions Survey
		contributions, err = Revision{Data: []byte(stored.Text())}.Survey()
		s.Content.contributions = contributions.Content.lines
	}
	hash := sha256.New()
	out := bufio.NewWriter(hash)
	var paid event.Total
	for key := range stored.keys {
		ties := paidTies{Payout: Payout{Prizes: v.Prizes, Ordering: stored.Ordering}, paid: &paid, done: !v.Prizes.HasBands()}
		for e := range stored.ranked {
			s.Content.add(key, e.UserID, &e.Figures)
			if v.Number > 0 {
				writeDigestLine(out, key, e)
				ties.add(e, stored.count)
			}
		}
		ties.endTie()
	}
	_ = out.Flush()
	s.Digest, s.PrizeTotal = hex.EncodeToString(hash.Sum(nil)), paid.Number()
	for place, rank := range stored.previousRanks() {
		s.previousRanks += previousRankHash(place, rank)
	}
	for stored.More() {
		key := ""
		if stored.layout.HasLineUnderEachKey() {
			key = stored.Text()
		}
		e := stored.unranked()
		s.Content.add(key, e.UserID, &e.Figures)
	}
	return s, cmp.Or(err, stored.Err())
}

// HasPreviousRanksOf reports whether the revision has the previous ranks of a top.
func (s *Survey) HasPreviousRanksOf(top []Entry) bool {
	var sum uint64
	for place := range top {
		sum += previousRankHash(place, top[place].PreviousRank)
	}
	return sum == s.previousRanks
}

func previousRankHash(place, rank int) uint64 {
	if rank == 0 {
		return 0
	}
	return mix(mix(uint64(place), 0), uint64(rank))
}

// paidTies adds up what one ranking's entries win, as they pass in order.
type paidTies struct {
	Payout
	paid *event.Total
	tie  Tie
	// done is set once a tie has no band, since no later one has.
	done bool
}

// add takes the next entry of a ranking that has count.
func (p *paidTies) add(e *Entry, count int) {
	if e.Rank != p.tie.Rank {
		p.endTie()
		p.Count, p.tie = count, Tie{Rank: e.Rank, From: e.Position - 1, Score: e.Score}
	}
	p.tie.To = e.Position
}

func (p *paidTies) endTie() {
	if !p.done && p.tie.Rank != 0 {
		award := p.Award(p.tie)
		p.done = award.Band == ""
		if !p.done {
			p.paid.Add(award.Prize, p.tie.To-p.tie.From)
		}
	}
}
