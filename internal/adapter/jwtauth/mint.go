package jwtauth

import (
	"errors"
	"fmt"
	"time"

	"github.com/golang-jwt/jwt/v5"

	"leaderboard/internal/app/access"
)

// Mint signs a token with the secret, naming the caller's role by a value that
// grants it. A role of User adds no role claim.
func Mint(s Settings, caller access.Caller, expires time.Time) (string, error) {
	if s.Secret == "" {
		return "", errors.New("JWT_SECRET is needed to make a token")
	}
	roles, err := s.roleMap()
	if err != nil {
		return "", err
	}
	payload := jwt.MapClaims{s.SubjectClaim: string(caller.ID), "exp": expires.Unix()}
	if caller.Role > access.User {
		value, listed := roles.Value(caller.Role)
		if !listed {
			return "", fmt.Errorf("JWT_ROLES grants %[1]s to no value; add leaderboard:%[1]s=%[1]s", caller.Role)
		}
		payload[s.RoleClaim] = value
	}
	for name, value := range map[string]string{"iss": s.Issuer, "aud": s.audiences()[0]} {
		if value != "" {
			payload[name] = value
		}
	}
	return jwt.NewWithClaims(jwt.SigningMethodHS256, payload).SignedString([]byte(s.Secret))
}
