// Package access says who a caller is and what they may do.
package access

import (
	"slices"
	"strings"

	"leaderboard/internal/domain/event"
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
}
