package access_test

import (
	"strings"
	"testing"

	"leaderboard/internal/app/access"
)

func TestOnlyListedClaimValuesGrantARole(t *testing.T) {
	for text, grants := range map[string]map[string]access.Role{
		access.DefaultRoleMap: {
			"ADMIN": access.Admin, "ingest": access.Ingest, "leaderboard:admin": access.Admin, "leaderboard:ingest": access.Ingest,
			"Leaderboard:Read": access.Read, "read": access.User, "write": access.User, "": access.User,
		},
		"cn=ops = Admin , bi=read": {"cn=ops": access.Admin, "BI": access.Read, "admin": access.User},
	} {
		roles, err := access.ParseRoleMap(text)
		if err != nil {
			t.Fatal(err)
		}
		for value, want := range grants {
			if got := roles.Role(value); got != want {
				t.Errorf("under %s, %q grants %v, want %v", text, value, got, want)
			}
		}
	}
}

func TestAMalformedRoleMapIsRefusedWithItsCause(t *testing.T) {
	for text, cause := range map[string]string{
		"admin": "VALUE=ROLE", "=admin": "VALUE=ROLE", "a=read,": "VALUE=ROLE",
		"ops=root": "read, ingest or admin", "ops=public": "read, ingest or admin", "ops=read,OPS=admin": "twice",
	} {
		_, err := access.ParseRoleMap(text)
		if err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%q gave %v, want %q", text, err, cause)
		}
	}
}
