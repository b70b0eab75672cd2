package member

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"hash"
	"strings"
	"sync"
)

const refPrefix = "~"

// RefKeySize is the length of the key that NewRefs takes.
const RefKeySize = 64

// Refs turns an id that must not be shown into a stable, opaque token and back.
type Refs struct {
	// nonces holds keyed hashes, which cost more to make than to use.
	nonces *sync.Pool
	sealer cipher.AEAD
}

// NewRefs takes a secret key that every instance shares.
func NewRefs(key [RefKeySize]byte) (Refs, error) {
	block, err := aes.NewCipher(key[:32])
	if err != nil {
		return Refs{}, fmt.Errorf("ref key: %w", err)
	}
	sealer, err := cipher.NewGCM(block)
	return Refs{nonces: &sync.Pool{New: func() any { return hmac.New(sha256.New, key[32:]) }}, sealer: sealer}, err
}

// Seal returns id's token. The nonce is derived from the id, so one id always
// gives one token.
func (r Refs) Seal(id string) string {
	mac, _ := r.nonces.Get().(hash.Hash)
	defer r.nonces.Put(mac)
	work := append(make([]byte, 0, 3*len(id)+96), id...)
	plain, sealed := work, work[len(id):]
	mac.Reset()
	mac.Write(plain)
	nonce := mac.Sum(sealed)[:r.sealer.NonceSize()]
	sealed = r.sealer.Seal(nonce, nonce, plain, nil)
	return string(base64.RawURLEncoding.AppendEncode(append(sealed[len(sealed):], refPrefix...), sealed))
}

// Open returns the id in a token that Seal made.
func (r Refs) Open(ref string) (id string, ok bool) {
	token, prefixed := strings.CutPrefix(ref, refPrefix)
	sealed, err := base64.RawURLEncoding.DecodeString(token)
	size := r.sealer.NonceSize()
	if !prefixed || err != nil || len(sealed) < size {
		return "", false
	}
	opened, err := r.sealer.Open(nil, sealed[:size], sealed[size:], nil)
	return string(opened), err == nil
}
