package httpapi

import (
	"net/http"
	"net/netip"
	"slices"
	"time"

	"github.com/go-chi/chi/v5/middleware"
	"github.com/go-chi/httprate"
	"golang.org/x/sync/semaphore"

	"leaderboard/internal/app/access"
	"leaderboard/internal/domain/fault"
)

var errRateLimited = fault.New(fault.Busy, "rate_limited", "too many requests; wait a second and try again")

// limits rations public routes by address and user routes by member, so members
// who share an address do not share a ration.
type limits struct {
	public, user *httprate.RateLimiter
	proxies      []netip.Prefix
	forwarded    func(http.Handler) http.Handler
	// bodies counts the bytes of large bodies in memory.
	bodies *semaphore.Weighted
}

func newLimits(o Options) limits {
	limiter := func(perSecond int) *httprate.RateLimiter {
		if perSecond == 0 {
			return nil
		}
		return httprate.NewRateLimiter(perSecond, time.Second, httprate.WithResponseHeaders(httprate.ResponseHeaders{}))
	}
	var proxies []string
	for _, prefix := range o.TrustedProxies {
		proxies = append(proxies, prefix.String())
	}
	l := limits{public: limiter(o.PublicRate), user: limiter(o.UserRate), proxies: o.TrustedProxies, bodies: semaphore.NewWeighted(maxHeldBytes)}
	if proxies != nil {
		l.forwarded = middleware.ClientIPFromXFF(proxies...)
	}
	return l
}

func (l limits) admit(c *call, role access.Role) error {
	limiter, key := l.user, string(c.caller.ID)
	if role == access.Public {
		limiter, key = l.public, l.address(c.r)
	}
	if limiter == nil || key == "" || c.caller.Role > access.User || local(c.r) || !limiter.OnLimit(c.w, c.r, key) {
		return nil
	}
	return errRateLimited
}

func peer(r *http.Request) netip.Addr {
	from, _ := netip.ParseAddrPort(r.RemoteAddr) // the zero address is neither local nor trusted
	return from.Addr().Unmap()
}

// local reports a request from a program on this host that forwards no one.
func local(r *http.Request) bool { return r.Header["X-Forwarded-For"] == nil && peer(r).IsLoopback() }

// address returns the client's address, believing X-Forwarded-For only as far as
// trusted proxies wrote it. It is empty for a private peer that is not trusted:
// that is most likely a proxy, and limiting it would limit everyone behind it.
func (l limits) address(r *http.Request) (address string) {
	from := peer(r)
	if slices.ContainsFunc(l.proxies, func(p netip.Prefix) bool { return p.Contains(from) }) {
		l.forwarded(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
			address = middleware.GetClientIP(r.Context())
		})).ServeHTTP(nil, r)
	} else if !from.IsLoopback() && !from.IsPrivate() {
		address = from.String()
	}
	return httprate.CanonicalizeIP(address)
}
