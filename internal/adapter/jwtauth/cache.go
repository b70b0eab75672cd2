package jwtauth

import (
	"crypto/sha256"
	"encoding/binary"
	"time"

	"leaderboard/internal/app/access"
	"leaderboard/internal/domain/event"
)

// cacheBytes is room for about 100,000 accepted tokens, whatever their size. They are kept
// as bytes, since as objects they would be most of what each garbage collection scans.
const cacheBytes = 10 << 20

// Verify returns a token's holder, or a fault that says why it is refused. A token that
// was accepted is not checked again until it expires, or until the JWKS is fetched
// again and may have lost its key.
func (v *Verifier) Verify(token string) (access.Caller, error) {
	hash := sha256.Sum256([]byte(token))
	key := append(make([]byte, 0, sha256.Size+binary.MaxVarintLen64), hash[:]...)
	if v.public != nil {
		key = binary.AppendVarint(key, v.public.fetches.Load())
	}
	if cached, err := v.accepted.Peek(key); err == nil {
		if caller, expires := decodeAccepted(cached); time.Now().Before(expires) {
			return caller, nil
		}
	}
	caller, expires, err := v.check(token)
	if err == nil {
		_ = v.accepted.Set(key, encodeAccepted(caller, expires), 0) // fails only for far larger entries
	}
	return caller, err
}

// encodeAccepted gives the second of expiry, the role, a byte for AudienceUnchecked, and the id.
func encodeAccepted(caller access.Caller, expires time.Time) []byte {
	var unchecked byte
	if caller.AudienceUnchecked {
		unchecked = 1
	}
	b := binary.LittleEndian.AppendUint64(nil, uint64(expires.Unix()))
	return append(append(b, byte(caller.Role), unchecked), caller.ID...)
}

func decodeAccepted(b []byte) (_ access.Caller, expires time.Time) {
	caller := access.Caller{Role: access.Role(b[8]), AudienceUnchecked: b[9] == 1, ID: event.MemberID(b[10:])}
	return caller, time.Unix(int64(binary.LittleEndian.Uint64(b)), 0)
}
