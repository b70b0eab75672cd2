package httpapi

import (
	"net/http"

	swagger "github.com/swaggo/http-swagger/v2"

	"leaderboard/api"
	"leaderboard/internal/app/access"
	"leaderboard/internal/app/query"
)

// shared adds a route that every instance serves.
func (s *server) shared(method, pattern string, role access.Role, handle handler) {
	s.router.Method(method, pattern, s.wrap(method, pattern, role, handle))
	if method == http.MethodGet && role == access.Public {
		s.router.Method(http.MethodHead, pattern, s.wrap(http.MethodHead, pattern, role, handle))
	}
}

// full adds a route that a reader instance turns away.
func (s *server) full(method, pattern string, role access.Role, handle handler) {
	if s.Full == nil {
		role, handle = access.Public, func(*call) error { return query.ErrNotOnReader }
	}
	s.shared(method, pattern, role, handle)
}

func (s *server) operations() {
	s.router.Get("/health", s.health)
	s.router.Get("/health/ready", s.ready)
	s.shared("GET", "/metrics", access.Read, func(c *call) error {
		s.Monitor.Handler().ServeHTTP(c.w, c.r)
		return nil
	})
	s.router.Get("/openapi.yaml", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/yaml")
		_, _ = w.Write(api.OpenAPI)
	})
	s.router.Handle("/swagger", http.RedirectHandler("/swagger/", http.StatusMovedPermanently))
	ui := swagger.Handler(swagger.URL("/openapi.yaml"), swagger.UIConfig(map[string]string{"validatorUrl": "null"}))
	s.router.Get("/swagger/*", func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/swagger/" {
			r.URL.Path, r.RequestURI = "/swagger/index.html", "/swagger/index.html"
		}
		ui(w, r)
	})
	if s.Pages != nil {
		for _, pattern := range []string{"/", "/admin", "/admin/*", "/assets/*"} {
			s.router.Handle(pattern, s.Pages)
		}
	}
}

func (s *server) reads() {
	const board = "/leaderboard/{board}"
	s.shared("GET", "/leaderboard", access.Public, s.index)
	s.shared("GET", "/leaderboard/my-rank", access.User, s.myRank)
	s.shared("GET", board, access.Public, s.list)
	s.shared("GET", board+"/around-me", access.User, s.aroundMe)
	s.full("GET", board+"/stream", access.Public, s.stream)
	s.full("GET", board+"/periods", access.Public, s.periods)
	s.full("GET", board+"/friends", access.User, s.friends)
	s.full("GET", board+"/my-team", access.User, s.myTeam)
	s.full("GET", board+"/likes/{ref}", access.User, s.likers)
	s.full("PUT", board+"/likes/{ref}", access.User, s.like)
	s.full("DELETE", board+"/likes/{ref}", access.User, s.like)
	s.full("GET", board+"/users/{userId}", access.Read, s.user)
	s.full("GET", board+"/users/{userId}/team", access.Read, s.userTeam)
	s.full("GET", board+"/users/{userId}/history", access.Read, s.userHistory)
	s.full("POST", board+"/users", access.Read, s.users)
	s.full("GET", board+"/export", access.Read, s.export)
	s.full("GET", board+"/distribution", access.Read, s.distribution)
}

func (s *server) events() {
	s.full("POST", "/events", access.Ingest, s.postEvents)
	s.full("GET", "/ingest", access.Ingest, s.ingestInfo)
	s.full("GET", "/events/totals", access.Read, s.totals)
	s.full("GET", "/events/{id}", access.Read, s.event)
	s.full("GET", "/members/{userId}", access.Read, s.member)
	s.full("GET", "/members/{userId}/standings", access.Read, s.memberStandings)
	s.full("GET", "/published-events", access.Read, s.published)
	s.full("GET", "/rejected-events", access.Admin, s.rejected)
	s.full("POST", "/rejected-events/retry", access.Admin, s.retry)
}

func (s *server) administration() {
	const config = "/leaderboard/config"
	for _, route := range []struct {
		method, pattern string
		handle          handler
	}{
		{"GET", config, s.config},
		{"POST", config + "/switch", s.switchBoard},
		{"POST", config + "/virtual-ranking", s.setVirtualRanking},
		{"POST", config + "/display-limit", s.setDisplayLimit},
		{"POST", config + "/refresh-interval", s.setRefreshInterval},
		{"POST", config + "/refresh", s.refresh},
		{"GET", "/virtual-accounts", s.accounts},
		{"POST", "/virtual-accounts", s.createAccount},
		{"POST", "/virtual-accounts/generate", s.generateAccounts},
		{"GET", "/virtual-accounts/{id}", s.account},
		{"PATCH", "/virtual-accounts/{id}", s.updateAccount},
		{"DELETE", "/virtual-accounts/{id}", s.deleteAccount},
		{"GET", "/boards", s.definitions},
		{"GET", "/boards/{slug}", s.definition},
		{"PUT", "/boards/{slug}", s.define},
		{"DELETE", "/boards/{slug}", s.deleteBoard},
		{"GET", "/boards/{slug}/periods", s.allPeriods},
		{"POST", "/boards/{slug}/periods/{key}/revise", s.revise},
		{"PUT", "/members/{userId}/hidden", s.hide},
		{"DELETE", "/members/{userId}/hidden", s.hide},
		{"DELETE", "/members/{userId}", s.erase},
		{"GET", "/audit", s.audit},
		{"GET", "/overview", s.overview},
		{"POST", "/maintenance/rebuild", s.rebuild},
		{"POST", "/maintenance/verify", s.verify},
	} {
		s.full(route.method, route.pattern, access.Admin, route.handle)
	}
}
