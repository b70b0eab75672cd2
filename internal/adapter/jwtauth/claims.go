package jwtauth

import (
	"strings"
	"time"

	"github.com/go-faster/jx"
	"github.com/golang-jwt/jwt/v5"

	"leaderboard/internal/app/access"
)

// claims reads the subject and roles by their configured names, and keeps an
// integer subject exact.
type claims struct {
	jwt.RegisteredClaims
	names  *Settings
	roles  access.RoleMap
	caller access.Caller
	// hasAudience is true for an aud of any type but null.
	hasAudience bool
	// refresh is true for a token that is only good for getting another.
	refresh bool
}

func (c *claims) UnmarshalJSON(raw []byte) error {
	return jx.DecodeBytes(raw).ObjBytes(func(d *jx.Decoder, name []byte) (err error) {
		switch string(name) {
		case c.names.SubjectClaim:
			value, err := d.Raw()
			if err == nil && c.caller.ID.UnmarshalJSON(value) != nil {
				c.caller.ID = ""
			}
			return err
		case c.names.RoleClaim, c.names.RolesClaim:
			return eachString(d, func(value string) {
				c.caller.Role = max(c.caller.Role, c.roles.Role(value))
				c.refresh = c.refresh || isTypeClaim(name) && saysRefresh(value)
			})
		case "exp":
			c.ExpiresAt, err = date(d)
		case "nbf":
			c.NotBefore, err = date(d)
		case "iss":
			err = eachString(d, func(issuer string) { c.Issuer = issuer })
		case "aud":
			c.hasAudience = c.hasAudience || d.Next() != jx.Null
			err = eachString(d, func(audience string) { c.Audience = append(c.Audience, audience) })
		default:
			if !isTypeClaim(name) {
				return d.Skip()
			}
			err = eachString(d, func(value string) { c.refresh = c.refresh || saysRefresh(value) })
		}
		return err
	})
}

// isTypeClaim reports whether issuers use the claim to tell access tokens from refresh tokens.
func isTypeClaim(name []byte) bool {
	switch string(name) {
	case "type", "typ", "token_use", "token_type", "tokenType":
		return true
	}
	return false
}

// saysRefresh also finds such spellings as "Refresh" and "refresh_token".
func saysRefresh(tokenType string) bool {
	const word = "refresh"
	return len(tokenType) >= len(word) && strings.Contains(strings.ToLower(tokenType), word)
}

func date(d *jx.Decoder) (*jwt.NumericDate, error) {
	seconds, err := d.Float64()
	return &jwt.NumericDate{Time: time.Unix(int64(min(seconds, 1<<50)), 0)}, err
}

// eachString takes a string or an array of them, and passes over anything else.
func eachString(d *jx.Decoder, use func(string)) error {
	one := func(d *jx.Decoder) error {
		if d.Next() != jx.String {
			return d.Skip()
		}
		text, err := d.Str()
		use(text)
		return err
	}
	if d.Next() == jx.Array {
		return d.Arr(one)
	}
	return one(d)
}
