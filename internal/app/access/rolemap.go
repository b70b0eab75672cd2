package access

import (
	"fmt"
	"slices"
	"strings"
)

// DefaultRoleMap leaves out a bare "read", which ordinary login tokens carry.
const DefaultRoleMap = "admin=admin,ingest=ingest,leaderboard:admin=admin,leaderboard:ingest=ingest,leaderboard:read=read"

// RoleMap says which values of a token's role claims grant a role.
type RoleMap []grant

type grant struct {
	value string
	role  Role
}

// ParseRoleMap reads VALUE=ROLE pairs, separated by commas.
func ParseRoleMap(text string) (RoleMap, error) {
	var roles RoleMap
	for pair := range strings.SplitSeq(text, ",") {
		// A value may hold "=" itself, as a directory's group names do.
		cut := strings.LastIndex(pair, "=")
		value, name := strings.TrimSpace(pair[:max(0, cut)]), strings.TrimSpace(pair[cut+1:])
		role := RoleNamed(name)
		switch {
		case value == "":
			return nil, fmt.Errorf("%q is not VALUE=ROLE", pair)
		case role == User:
			return nil, fmt.Errorf("%q: the role must be read, ingest or admin", pair)
		case roles.Role(value) != User:
			return nil, fmt.Errorf("%q is listed twice", value)
		}
		roles = append(roles, grant{value, role})
	}
	return roles, nil
}

// Role returns what a claim's value grants, in any letter case. An unlisted value grants User.
func (m RoleMap) Role(value string) Role {
	at := slices.IndexFunc(m, func(g grant) bool { return strings.EqualFold(g.value, value) })
	if at < 0 {
		return User
	}
	return m[at].role
}

// Value returns the first claim value that grants exactly role.
func (m RoleMap) Value(role Role) (value string, listed bool) {
	at := slices.IndexFunc(m, func(g grant) bool { return g.role == role })
	if at < 0 {
		return "", false
	}
	return m[at].value, true
}
