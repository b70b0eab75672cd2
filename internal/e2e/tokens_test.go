package e2e

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/golang-jwt/jwt/v5"
)

const exportPath, configPath = "/leaderboard/daily/export", "/leaderboard/config"

// tokenWith signs a token for member A that also has the claims of a JSON object.
func tokenWith(t *testing.T, object string) string {
	t.Helper()
	claims := jwt.MapClaims{"sub": "A", "exp": inAnHour()}
	err := json.Unmarshal([]byte(object), &claims)
	if err != nil {
		t.Fatal(err)
	}
	return signed(siteSecret, claims)
}

// reach names the highest of user, read and admin that a token is admitted as.
func (s *server) reach(token string) string {
	for _, route := range [][2]string{{"admin", configPath}, {"read", exportPath}, {"user", "/leaderboard/my-rank"}} {
		a := s.get(route[1], token)
		if a.status != 403 {
			return map[int]string{200: route[0], 401: "refused"}[a.status]
		}
	}
	return ""
}

func (s *site) printedToken(flags ...string) string {
	s.t.Helper()
	status, stdout, stderr := s.command(append([]string{"token", "--sub=ops", "--jwt-secret=" + siteSecret}, flags...)...)
	same(s.t, "exit status, with "+stderr, status, 0)
	return strings.TrimSpace(stdout)
}

func TestOnlyAnAccessTokenMeantForThisServiceHasARole(t *testing.T) {
	onBothStores(t, func(t *testing.T, site *site) {
		s := site.start()
		for claims, want := range map[string]string{
			`{"roles":["read","write"]}`:                    "user",
			`{"role":"READ"}`:                               "user",
			`{"roles":["read","leaderboard:read"]}`:         "read",
			`{"role":"leaderboard:ingest"}`:                 "read",
			`{"role":"Leaderboard:Admin"}`:                  "admin",
			`{"role":"admin","aud":"shop"}`:                 "user",
			`{"role":"admin","aud":["shop","leaderboard"]}`: "user",
			`{"role":"leaderboard:read","aud":7}`:           "user",
			`{"role":"admin","aud":null}`:                   "admin",
			`{"role":"admin","type":"access"}`:              "admin",
			`{"role":"admin","type":"refresh"}`:             "refused",
			`{"role":"admin","typ":"Refresh"}`:              "refused",
			`{"token_use":"refresh_token","type":"access"}`: "refused",
			`{"token_type":"refresh"}`:                      "refused",
			`{"role":"admin","name":"refresh"}`:             "admin",
		} {
			same(t, claims, s.reach(tokenWith(t, claims)), want)
		}
		same(t, "warnings that name the remedy", strings.Count(s.log.String(), "set JWT_AUDIENCE"), 1)

		typed := jwt.NewWithClaims(jwt.SigningMethodHS256, jwt.MapClaims{"sub": "A", "exp": inAnHour()})
		typed.Header["typ"] = "refresh+jwt"
		same(t, "a header that says refresh", s.reach(sure(typed.SignedString([]byte(siteSecret)))), "refused")
		for _, role := range []string{"user", "read", "admin"} {
			same(t, "token --role "+role, s.reach(site.printedToken("--role="+role)), role)
		}
	})
}

func TestARoleMapReplacesTheDefaultOne(t *testing.T) {
	const roles, audience, claim = "--jwt-roles=staff=admin,read=read", "--jwt-audience=boards", "--jwt-role-claim=type"
	s := sqliteSite(t).start(roles, audience, claim)
	for claims, want := range map[string]string{
		`{"aud":"boards","type":"staff"}`:                     "admin",
		`{"aud":"boards","roles":["read"]}`:                   "read",
		`{"aud":"boards","roles":["admin"]}`:                  "user",
		`{"aud":"boards","roles":["staff"],"type":"refresh"}`: "refused",
	} {
		same(t, claims, s.reach(tokenWith(t, claims)), want)
	}
	same(t, "a printed token", s.reach(s.printedToken(roles, audience, claim, "--role=admin")), "admin")
	status, _, stderr := s.command("token", "--sub=ops", "--jwt-secret="+siteSecret, roles, "--role=ingest")
	same(t, "a failure that names JWT_ROLES in "+stderr, status == 1 && strings.Contains(stderr, "JWT_ROLES"), true)
}

func TestServeRefusesAKeySetWithNoIssuerAndAMalformedRoleMap(t *testing.T) {
	onBothStores(t, func(t *testing.T, site *site) {
		for setting, flags := range map[string][]string{
			"JWT_ISSUER": {"--jwt-jwks-url=http://" + silentServer(t)},
			"JWT_ROLES":  {"--jwt-roles=ops", "--jwt-secret=" + siteSecret},
		} {
			status, _, stderr := site.command(append([]string{
				"serve", "--http-addr=127.0.0.1:0", "--time-zone=UTC", "--data-dir=" + site.dataDir, "--database-url=" + site.databaseURL,
			}, flags...)...)
			same(t, "a failure that names "+setting+" in "+stderr, status == 1 && strings.Contains(stderr, setting), true)
		}
	})
}

func TestATokenWhoseRoleDoesNotCountIsToldTheRemedy(t *testing.T) {
	onBothStores(t, func(t *testing.T, site *site) {
		s := site.start()
		for claims, remedies := range map[string]string{
			`{"role":"read"}`:               "leaderboard:read JWT_ROLES",
			`{"role":"admin","aud":"shop"}`: "JWT_AUDIENCE",
		} {
			refused := s.get(exportPath, tokenWith(t, claims))
			refused.is(403, "role_required")
			for remedy := range strings.FieldsSeq(remedies) {
				same(t, remedy+" in "+refused.body, strings.Contains(refused.body, remedy), true)
			}
		}
	})
}
