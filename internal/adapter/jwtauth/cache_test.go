package jwtauth

import (
	"crypto/ed25519"
	"encoding/base64"
	"fmt"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/coocood/freecache"
	"github.com/golang-jwt/jwt/v5"

	"leaderboard/internal/app/access"
	"leaderboard/internal/domain/event"
	"leaderboard/internal/domain/fault"
)

func TestAnAcceptedTokenStillExpires(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		settings := Settings{Secret: "a secret of thirty-two bytes or more", SubjectClaim: "sub", RoleClaim: "role"}
		want := access.Caller{ID: "ann", Role: access.Admin}
		v, err := NewVerifier(t.Context(), settings, slog.New(slog.DiscardHandler))
		token, mintErr := Mint(settings, want, time.Now().Add(time.Hour))
		if err != nil || mintErr != nil {
			t.Fatal(err, mintErr)
		}
		for range 2 {
			if got, err := v.Verify(token); got != want || err != nil {
				t.Fatalf("got %v, %v", got, err)
			}
			time.Sleep(30 * time.Minute)
		}
		if _, err := v.Verify(token); err == nil || fault.From(err).Code != "token_expired" {
			t.Errorf("after its hour, the token gives %v", err)
		}
	})
}

func TestEveryTokenKeepsItsOwnCallerWhileTheCacheOverflows(t *testing.T) {
	const secret = "a secret of thirty-two bytes or more"
	v, err := NewVerifier(t.Context(), Settings{Secret: secret, SubjectClaim: "sub", RoleClaim: "role"}, slog.New(slog.DiscardHandler))
	if err != nil {
		t.Fatal(err)
	}
	v.accepted = freecache.NewCache(0) // its smallest
	callers := map[string]access.Caller{}
	for i := range 6000 {
		want := access.Caller{ID: event.MemberID(fmt.Sprintf("%0*d", 1+i%64, i)), Role: access.Admin}
		claims := jwt.MapClaims{"sub": want.ID, "role": "admin", "exp": time.Now().Add(time.Hour).Unix()}
		if i%3 == 0 {
			claims["aud"], want.Role, want.AudienceUnchecked = "another app", access.User, true
		}
		token, err := jwt.NewWithClaims(jwt.SigningMethodHS256, claims).SignedString([]byte(secret))
		if err != nil {
			t.Fatal(err)
		}
		callers[token] = want
	}
	for range 2 {
		for token, want := range callers {
			if got, err := v.Verify(token); got != want || err != nil {
				t.Fatalf("got %v, %v; want %v", got, err, want)
			}
		}
	}
	if kept := int(v.accepted.EntryCount()); kept == 0 || kept >= len(callers) {
		t.Errorf("the cache kept %d of %d tokens", kept, len(callers))
	}
}

func TestAnAcceptedTokenIsRefusedOnceItsKeyIsReplaced(t *testing.T) {
	var served atomic.Pointer[ed25519.PublicKey]
	replaceKey := func() ed25519.PrivateKey {
		public, private, _ := ed25519.GenerateKey(nil)
		served.Store(&public)
		return private
	}
	token := jwt.NewWithClaims(jwt.SigningMethodEdDSA, jwt.MapClaims{"sub": "ann", "iss": "us", "exp": time.Now().Add(time.Hour).Unix()})
	token.Header["kid"] = "k"
	signed, signErr := token.SignedString(replaceKey())
	provider := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = fmt.Fprintf(w, `{"keys":[{"kty":"OKP","crv":"Ed25519","kid":"k","x":%q}]}`, base64.RawURLEncoding.EncodeToString(*served.Load()))
	}))
	defer provider.Close()
	v, err := NewVerifier(t.Context(), Settings{JWKSURL: provider.URL, Issuer: "us", SubjectClaim: "sub"}, slog.New(slog.DiscardHandler))
	if err != nil || signErr != nil {
		t.Fatal(err, signErr)
	}
	if _, err := v.Verify(signed); err != nil {
		t.Fatal(err)
	}
	replaceKey()
	if err := v.public.refresh(t.Context()); err != nil {
		t.Fatal(err)
	}
	if caller, err := v.Verify(signed); err == nil {
		t.Errorf("the token still passes, as %v", caller)
	}
}
