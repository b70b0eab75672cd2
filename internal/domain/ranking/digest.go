package ranking

import (
	"bufio"
	"crypto/sha256"
	"encoding/hex"
	"math/bits"
	"strconv"

	"leaderboard/internal/domain/event"
	"leaderboard/internal/domain/member"
	"leaderboard/internal/domain/ranking/score"
)

// Digest is the SHA-256 of one "rank TAB userId TAB score LF" for each entry.
func (r *LeaderboardRanking) Digest() string {
	hash := sha256.New()
	out := bufio.NewWriter(hash)
	for batch := range r.Batches() {
		for i := range batch {
			line := append(strconv.AppendInt(out.AvailableBuffer(), int64(batch[i].Rank), 10), '\t')
			line = append(append(line, batch[i].UserID...), '\t')
			_, _ = out.Write(append(batch[i].Score.Append(line), '\n')) // a hash takes every write
		}
	}
	_ = out.Flush()
	return hex.EncodeToString(hash.Sum(nil))
}

// Fingerprint differs, in all likelihood, whenever any entry does. It is kept up
// to date with each change, so it costs nothing to read.
func (r *LeaderboardRanking) Fingerprint() uint64 { return r.fingerprint }

// UnrankedFingerprint is the same for the other figures that a revision holds: those
// of unranked members, and what each member planted. It passes over them all.
func (r *LeaderboardRanking) UnrankedFingerprint() (sum uint64) {
	for m := range r.Members() {
		f := r.Figures(m)
		if r.isRanked(m, f) {
			f.Score, f.Total = 0, 0
		}
		sum += fingerprint(m, score.Figures{Score: f.Score, Total: f.Total, At: event.Instant(f.Own), Qualified: f.Score != 0 || f.Total != 0 || f.Own != 0})
	}
	return sum
}

// fingerprint hashes one entry. Hashes are summed, so order does not matter and
// one can be taken out again. The sums are stored.
func fingerprint(m member.Number, f score.Figures) uint64 {
	if !f.Qualified {
		return 0
	}
	hash := uint64(m)
	for _, part := range [...]int64{0, int64(f.Score), int64(f.Total), int64(f.At)} {
		high, low := bits.Mul64(hash^uint64(part)^0x2d358dccaa6c78a5, 0x9e3779b97f4a7c15)
		hash = high ^ low
	}
	return hash
}
