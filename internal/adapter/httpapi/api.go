// Package httpapi serves the REST API that api/openapi.yaml describes.
package httpapi

import (
	"context"
	"log/slog"
	"net/http"
	"net/netip"
	"time"

	"github.com/go-chi/chi/v5"
	"github.com/go-chi/cors"
	swagger "github.com/swaggo/http-swagger/v2"

	"leaderboard/api"
	"leaderboard/internal/app/access"
	"leaderboard/internal/app/administer"
	"leaderboard/internal/app/ingest"
	"leaderboard/internal/app/query"
	"leaderboard/internal/app/refresh"
	"leaderboard/internal/app/store"
	"leaderboard/internal/domain/event"
	"leaderboard/internal/domain/fault"
)

// Boards is the reads that full and reader instances both answer.
type Boards interface {
	Edition() (query.Edition, error)
	Boards(ctx context.Context) ([]query.Summary, error)
	List(ctx context.Context, q query.ListQuery) (query.List, error)
	MyRank(ctx context.Context, q query.RankQuery) ([]query.Standing, error)
	Around(ctx context.Context, q query.AroundQuery) (query.List, error)
}

// Freshness says how far behind the log an instance is.
type Freshness interface {
	Position() event.Position
	Await(ctx context.Context, position event.Position) error
	Lag() (lag time.Duration, stale bool)
}

// Verifier checks a bearer token.
type Verifier interface {
	Verify(token string) (access.Caller, error)
}

// Monitor measures the API.
type Monitor interface {
	// Route returns what to call after each of a route's requests.
	Route(method, pattern string) func(status int, took time.Duration)
	// Handler serves the measurements.
	Handler() http.Handler
}

// Full is the use cases that a reader instance lacks.
type Full struct {
	Query   *query.Service
	Ingest  *ingest.Service
	Admin   *administer.Service
	Refresh *refresh.Service
	Tables  store.Tables
}

// Options is everything that the API is made of.
type Options struct {
	Boards    Boards
	Freshness Freshness
	// Full is nil on a reader instance.
	Full     *Full
	Verifier Verifier
	Monitor  Monitor
	Health   func(context.Context) Readiness
	// Pages serves the public page and the console, if there are any.
	Pages http.Handler
	Log   *slog.Logger
	// Closing ends streams when it is closed.
	Closing <-chan struct{}

	// PublicRate and UserRate are requests a second, by address and by member; 0 is no limit.
	PublicRate, UserRate int
	TrustedProxies       []netip.Prefix
	CORSOrigins          []string
	MaxStreams           int
}

type server struct {
	Options
	router *chi.Mux
	limits limits
	lists  *listCache
	// streams holds a token for each open stream.
	streams chan struct{}
}

// New returns the API.
func New(options Options) http.Handler {
	s := &server{
		Options: options, router: chi.NewRouter(), limits: newLimits(options), lists: newListCache(options.Boards),
		streams: make(chan struct{}, options.MaxStreams),
	}
	if len(options.CORSOrigins) > 0 {
		s.router.Use(cors.Handler(cors.Options{
			AllowedOrigins: options.CORSOrigins, MaxAge: 600,
			AllowedMethods: []string{"GET", "POST", "PUT", "PATCH", "DELETE"},
			AllowedHeaders: []string{"Authorization", "Content-Type", "If-None-Match", "X-Min-Position"},
			ExposedHeaders: []string{"ETag", "Retry-After", "X-Log-Position", "X-Stale-Seconds", "X-Trace-Id", "X-Total-Count", "X-Revision", "X-Digest"},
		}))
	}
	s.operations()
	s.reads()
	s.events()
	s.administration()
	s.router.NotFound(s.wrap("*", "unknown", access.Public, func(*call) error {
		return fault.New(fault.NotFound, "route_not_found", "path: no such route; see /swagger/")
	}))
	s.router.MethodNotAllowed(s.wrap("*", "unknown", access.Public, func(c *call) error {
		return fault.New(fault.WrongMethod, "method_not_allowed", "method: the route does not take "+c.r.Method)
	}))
	return s.router
}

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
