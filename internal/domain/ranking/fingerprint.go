package ranking

import (
	"math/bits"

	"leaderboard/internal/domain/member"
)

// fingerprint hashes one line. Lines are summed, so order does not matter and
// one can be taken out again.
func fingerprint(m member.Number, f Figures) uint64 {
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

// Fingerprint differs, in all likelihood, whenever any line does.
func (r *LeaderboardRanking) Fingerprint() uint64 { return r.fingerprint }
