// Package jwtauth checks and mints JSON Web Tokens.
package jwtauth

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/MicahParks/keyfunc/v3"
	"github.com/golang-jwt/jwt/v5"
	"golang.org/x/time/rate"

	"leaderboard/internal/app/access"
	"leaderboard/internal/domain/fault"
)

// MinSecretBytes is the shortest HS256 secret accepted.
const MinSecretBytes = 32

// Settings says which tokens are good and where their claims are.
type Settings struct {
	// Secret signs and checks HS256 tokens; PreviousSecret only checks them.
	Secret, PreviousSecret string
	// JWKSURL serves the public keys of RSA, ECDSA and EdDSA tokens.
	JWKSURL          string
	Issuer, Audience string
	// SubjectClaim, RoleClaim and RolesClaim name top-level claims.
	SubjectClaim, RoleClaim, RolesClaim string
}

// Verifier checks tokens.
type Verifier struct {
	settings Settings
	parser   *jwt.Parser
	secrets  jwt.VerificationKeySet
	public   keyfunc.Keyfunc
}

// NewVerifier fetches the JWKS, if there is one, and keeps it fresh until ctx
// ends. While it cannot be fetched, its tokens are refused.
func NewVerifier(ctx context.Context, s Settings) (*Verifier, error) {
	v, methods := &Verifier{settings: s}, []string{}
	for _, secret := range []string{s.Secret, s.PreviousSecret} {
		if secret != "" {
			v.secrets.Keys, methods = append(v.secrets.Keys, []byte(secret)), []string{"HS256"}
		}
	}
	if s.JWKSURL != "" {
		var err error
		v.public, err = keyfunc.NewDefaultOverrideCtx(ctx, []string{s.JWKSURL}, keyfunc.Override{
			HTTPTimeout: 5 * time.Second, RateLimitWaitMax: time.Millisecond, RefreshInterval: 10 * time.Minute,
			RefreshUnknownKID: rate.NewLimiter(rate.Every(10*time.Second), 1),
		})
		if err != nil {
			return nil, fmt.Errorf("JWT_JWKS_URL: %w", err)
		}
		methods = append(methods, "RS256", "RS384", "RS512", "PS256", "PS384", "PS512", "ES256", "ES384", "ES512", "EdDSA")
	}
	options := []jwt.ParserOption{jwt.WithValidMethods(methods), jwt.WithExpirationRequired(), jwt.WithIssuer(s.Issuer)}
	if s.Audience != "" {
		options = append(options, jwt.WithAudience(s.Audience))
	}
	v.parser = jwt.NewParser(options...)
	return v, nil
}

// key never offers a public key as an HMAC secret.
func (v *Verifier) key(token *jwt.Token) (any, error) {
	if token.Method == jwt.SigningMethodHS256 {
		return v.secrets, nil
	}
	return v.public.Keyfunc(token)
}

// Verify returns a token's holder, or a fault that says why it is refused.
func (v *Verifier) Verify(token string) (access.Caller, error) {
	c := claims{names: &v.settings, caller: access.Caller{Role: access.User}}
	_, err := v.parser.ParseWithClaims(token, &c, v.key)
	cause := "is malformed, unsigned or not signed with an accepted key and algorithm"
	switch {
	case err == nil && c.caller.ID != "":
		return c.caller, nil
	case err == nil:
		cause = "needs a " + v.settings.SubjectClaim + " claim: a string or integer of 1 to 64 bytes"
	case errors.Is(err, jwt.ErrTokenExpired):
		return access.Caller{}, fault.New(fault.Unauthenticated, "token_expired", "Authorization: the token has expired")
	case errors.Is(err, jwt.ErrTokenInvalidClaims):
		cause = "is refused: " + err.Error()
	}
	return access.Caller{}, fault.New(fault.Unauthenticated, "invalid_token", "Authorization: the token "+cause)
}

// Mint signs a token with the secret. A role of User adds no role claim.
func Mint(s Settings, caller access.Caller, expires time.Time) (string, error) {
	if s.Secret == "" {
		return "", errors.New("JWT_SECRET is needed to make a token")
	}
	made := jwt.MapClaims{s.SubjectClaim: string(caller.ID), "exp": expires.Unix()}
	if caller.Role > access.User {
		made[s.RoleClaim] = caller.Role.String()
	}
	for name, value := range map[string]string{"iss": s.Issuer, "aud": s.Audience} {
		if value != "" {
			made[name] = value
		}
	}
	return jwt.NewWithClaims(jwt.SigningMethodHS256, made).SignedString([]byte(s.Secret))
}
