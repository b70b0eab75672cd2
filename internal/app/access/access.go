// Package access says who a caller is and what they may do.
package access

import (
	"slices"
	"strings"

	"leaderboard/internal/domain/event"
	"leaderboard/internal/domain/fault"
)

// Role is a level of access. Each includes those below it.
type Role uint8

// The roles, lowest first. User is anyone with a valid token.
const (
	Public Role = iota
	User
	Read
	Ingest
	Admin
)

var roleNames = [...]string{"public", "user", "read", "ingest", "admin"}

func (r Role) String() string { return roleNames[r] }

// RoleNamed reads a role's own name in any letter case. An unknown one is User.
func RoleNamed(name string) Role {
	return Role(max(int(User), slices.Index(roleNames[:], strings.ToLower(name))))
}

// Caller is the holder of a valid token.
type Caller struct {
	ID   event.MemberID
	Role Role
	// AudienceUnchecked says that the token's role was ignored, because it has an
	// aud and none is configured.
	AudienceUnchecked bool
}

// Needs returns nil if the caller has role, or a fault that says how to get it.
func (c Caller) Needs(role Role) error {
	if c.Role >= role {
		return nil
	}
	remedy := "by default the token must say leaderboard:" + role.String() + ", and JWT_ROLES maps other values"
	if c.AudienceUnchecked {
		remedy = "a token with an aud has no role until JWT_AUDIENCE is set"
	}
	return fault.New(fault.Forbidden, "role_required", "Authorization: the route needs the role "+role.String()+"; "+remedy)
}
