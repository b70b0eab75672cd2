// Package jwtauth checks and mints JSON Web Tokens.
package jwtauth

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"strings"
	"sync"
	"time"

	"github.com/coocood/freecache"
	"github.com/golang-jwt/jwt/v5"

	"leaderboard/internal/app/access"
	"leaderboard/internal/domain/event"
	"leaderboard/internal/domain/fault"
)

// MinSecretBytes is the shortest secret accepted.
const MinSecretBytes = 32

// Settings says which tokens are good and where their claims are.
type Settings struct {
	// Secret signs and checks HMAC tokens; PreviousSecret only checks them.
	Secret, PreviousSecret string
	// JWKSURL serves the public keys of RSA, ECDSA and EdDSA tokens.
	JWKSURL string
	Issuer  string
	// Audience may list several, separated by commas.
	Audience string
	// SubjectClaim, RoleClaim and RolesClaim name claims. A dot may lead into an object.
	SubjectClaim, RoleClaim, RolesClaim string
	// Roles is the text of an access.RoleMap. Empty means the default.
	Roles string
}

func (s Settings) roleMap() (access.RoleMap, error) {
	roles, err := access.ParseRoleMap(cmp.Or(s.Roles, access.DefaultRoleMap))
	if err != nil {
		return nil, fmt.Errorf("JWT_ROLES: %w", err)
	}
	return roles, nil
}

func (s Settings) audiences() (all []string) {
	for audience := range strings.SplitSeq(s.Audience, ",") {
		all = append(all, strings.TrimSpace(audience))
	}
	return all
}

// Verifier checks tokens.
type Verifier struct {
	settings Settings
	parser   *jwt.Parser
	secrets  jwt.VerificationKeySet
	public   *keySet
	log      *slog.Logger
	roles    access.RoleMap
	accepted *freecache.Cache
	// warnOfAudience logs, once, why a role did not count.
	warnOfAudience func()
}

// NewVerifier fetches the JWKS, if there is one. A failure to do so is left to CheckKeys.
func NewVerifier(ctx context.Context, s Settings, log *slog.Logger) (*Verifier, error) {
	if s.JWKSURL != "" && s.Issuer == "" {
		return nil, errors.New("JWT_JWKS_URL needs JWT_ISSUER: a provider's keys may also sign tokens for its other customers")
	}
	roles, err := s.roleMap()
	if err != nil {
		return nil, err
	}
	v, methods := &Verifier{settings: s, roles: roles, log: log, accepted: freecache.NewCache(cacheBytes)}, []string{}
	v.warnOfAudience = sync.OnceFunc(func() {
		log.Warn("a token's role was ignored because it has an aud; if it is meant for this service, set JWT_AUDIENCE")
	})
	for _, secret := range []string{s.Secret, s.PreviousSecret} {
		if secret != "" {
			v.secrets.Keys, methods = append(v.secrets.Keys, []byte(secret)), []string{"HS256", "HS384", "HS512"}
		}
	}
	if s.JWKSURL != "" {
		if _, err := event.ParseWebURL(s.JWKSURL); err != nil {
			return nil, errors.New("JWT_JWKS_URL must be an http or https URL")
		}
		v.public, err = newKeySet(ctx, s.JWKSURL)
		if err != nil {
			return nil, fmt.Errorf("JWT_JWKS_URL: %w", err)
		}
		methods = append(methods, "RS256", "RS384", "RS512", "PS256", "PS384", "PS512", "ES256", "ES384", "ES512", "EdDSA")
	}
	options := []jwt.ParserOption{jwt.WithValidMethods(methods), jwt.WithExpirationRequired(), jwt.WithIssuer(s.Issuer)}
	if s.Audience != "" {
		options = append(options, jwt.WithAudience(s.audiences()...))
	}
	v.parser = jwt.NewParser(options...)
	return v, nil
}

// key never offers a public key as an HMAC secret.
func (v *Verifier) key(token *jwt.Token) (any, error) {
	if _, isHMAC := token.Method.(*jwt.SigningMethodHMAC); isHMAC {
		return v.secrets, nil
	}
	return v.public.key(token)
}

// check is Verify without the cache. It also returns when the token expires.
func (v *Verifier) check(token string) (_ access.Caller, expires time.Time, _ error) {
	c := claims{names: &v.settings, roles: v.roles, caller: access.Caller{Role: access.User}}
	parsed, err := v.parser.ParseWithClaims(token, &c, v.key)
	cause := "is malformed, unsigned or not signed with an accepted key and algorithm"
	switch {
	case err == nil && (c.refresh || saysRefresh(headerType(parsed))):
		cause = "is a refresh token; send an access token"
	case err == nil && c.caller.ID != "":
		return v.callerOf(&c), c.ExpiresAt.Time, nil
	case err == nil:
		cause = "needs a " + v.settings.SubjectClaim + " claim: a string or integer of 1 to 64 bytes"
	case errors.Is(err, jwt.ErrTokenExpired):
		return access.Caller{}, expires, fault.New(fault.Unauthenticated, "token_expired", "Authorization: the token has expired")
	case fault.From(err) != nil:
		cause = "cannot be checked: " + fault.From(err).Message
	case errors.Is(err, jwt.ErrTokenInvalidClaims):
		cause = "is refused: " + err.Error()
	}
	return access.Caller{}, expires, fault.New(fault.Unauthenticated, "invalid_token", "Authorization: the token "+cause)
}

func headerType(token *jwt.Token) string {
	name, _ := token.Header["typ"].(string)
	return name
}

// callerOf drops the role of a token whose audience was not checked, since the
// role may be meant for another application.
func (v *Verifier) callerOf(c *claims) access.Caller {
	if c.hasAudience && v.settings.Audience == "" && c.caller.Role > access.User {
		v.warnOfAudience()
		return access.Caller{ID: c.caller.ID, Role: access.User, AudienceUnchecked: true}
	}
	return c.caller
}
