package jwtauth

import (
	"log/slog"
	"strings"
	"testing"
)

func TestAKeySetsAddressMustBeHTTP(t *testing.T) {
	_, err := NewVerifier(t.Context(), Settings{JWKSURL: "htps://keys.invalid/jwks", Issuer: "us"}, slog.New(slog.DiscardHandler))
	if err == nil || !strings.Contains(err.Error(), "JWT_JWKS_URL must be an http or https URL") {
		t.Errorf("a misspelt scheme gives %v", err)
	}
}
