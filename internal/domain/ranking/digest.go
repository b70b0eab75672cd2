package ranking

import (
	"bufio"
	"crypto/sha256"
	"encoding/hex"
	"math/bits"
	"strconv"

	"github.com/cespare/xxhash/v2"

	"leaderboard/internal/domain/event"
	"leaderboard/internal/domain/member"
	"leaderboard/internal/domain/ranking/score"
)

// Digest is the SHA-256 of one "rank TAB userId TAB score LF" for each entry. On a
// split board "key TAB" leads each line, and the rankings follow in order of key.
func (r *LeaderboardRanking) Digest() string {
	hash := sha256.New()
	out := bufio.NewWriter(hash)
	for one := range r.Rankings {
		for batch := range one.Batches() {
			for i := range batch {
				writeDigestLine(out, one.Key, &batch[i])
			}
		}
	}
	_ = out.Flush()
	return hex.EncodeToString(hash.Sum(nil))
}

func writeDigestLine(out *bufio.Writer, key string, e *Entry) {
	line := out.AvailableBuffer()
	if key != "" {
		line = append(append(line, key...), '\t')
	}
	line = append(strconv.AppendInt(line, int64(e.Rank), 10), '\t')
	line = append(append(line, e.UserID...), '\t')
	_, _ = out.Write(append(e.Score.Append(line), '\n')) // a hash takes every write
}

// Fingerprint differs, in all likelihood, whenever any entry does. It is kept up
// to date with each change, so it costs nothing to read.
func (r *LeaderboardRanking) Fingerprint() uint64 { return r.fingerprint }

// UnrankedFingerprint is the same for the other amounts that a revision holds: those
// of unranked members, and what each member scored and leads. It passes over them all.
func (r *LeaderboardRanking) UnrankedFingerprint() uint64 { return r.sumOfLines(unrankedFingerprint) }

// DetailsFingerprint covers all the figures that Fingerprint does not, so a draft with the
// same two needs no storing again. Unlike UnrankedFingerprint, an erasure may change it.
func (r *LeaderboardRanking) DetailsFingerprint() uint64 { return r.sumOfLines(detailsFingerprint) }

func (r *LeaderboardRanking) sumOfLines(hash func(identity uint64, f score.Figures, isListed bool) uint64) (sum uint64) {
	for l := range r.scorer.Members() {
		f := r.scorer.Figures(l)
		sum += hash(r.identityOf(l), f, r.isListed(l, f))
	}
	if r.contributions != nil {
		sum += r.contributions.Fingerprint() + r.contributions.sumOfLines(hash)
	}
	return sum
}

// detailsFingerprint adds a ranked line's winning event, or an unranked one's further
// columns and whether it is barred.
func detailsFingerprint(identity uint64, f score.Figures, isListed bool) uint64 {
	hash, text := unrankedFingerprint(identity, f, isListed), string(f.ThenBy)
	if isListed {
		text = f.Winner
	}
	if text != "" {
		hash += mix(identity, xxhash.Sum64String(text))
	}
	if f.Barred {
		hash += mix(identity, 1)
	}
	return hash
}

// unrankedFingerprint hashes the amounts of one line that fingerprint leaves out.
func unrankedFingerprint(identity uint64, f score.Figures, isListed bool) uint64 {
	if isListed {
		f.Score, f.Total, f.Largest = 0, 0, 0
	}
	if f.Score|f.Total|f.Largest|f.Own|f.Size == 0 {
		return 0
	}
	hash := identity
	for _, figure := range [...]event.Amount{f.Score, f.Total, f.Largest, f.Own, f.Size} {
		hash = mix(hash, uint64(figure))
	}
	return hash
}

// identity stands for an entrant under a key, in the same way on every instance.
// Members are numbered alike everywhere, but keys, groups and tags are not.
func (r *LeaderboardRanking) identity(key Part, entrant member.Number) uint64 {
	identity := uint64(entrant)
	if r.entrants != nil {
		identity = xxhash.Sum64String(string(r.entrants.ID(entrant)))
	}
	if key != 0 {
		identity = mix(identity, 0) + xxhash.Sum64String(r.keys.name(key))
	}
	return identity
}

// identityOf returns the identity of a line, whatever key it is ranked under if it can have only one.
func (r *LeaderboardRanking) identityOf(l line) uint64 {
	if r.pairs == nil {
		return r.identity(0, l)
	}
	return r.identity(r.pairs.of(l))
}

// fingerprint hashes one entry. Hashes are summed, so order does not matter and
// one can be taken out again. The sums are stored.
func fingerprint(identity uint64, f score.Figures) uint64 {
	if !f.Qualified {
		return 0
	}
	hash := identity
	for _, part := range [...]int64{0, int64(f.Score), int64(f.Total), int64(f.At)} {
		hash = mix(hash, uint64(part))
	}
	if f.Largest != 0 && f.Largest != f.Total-f.Score { // else the others tell it
		hash = mix(hash, uint64(f.Largest))
	}
	if f.ThenBy != "" {
		hash = mix(hash, xxhash.Sum64String(string(f.ThenBy)))
	}
	return hash
}

func mix(hash, part uint64) uint64 {
	high, low := bits.Mul64(hash^part^0x2d358dccaa6c78a5, 0x9e3779b97f4a7c15)
	return high ^ low
}
