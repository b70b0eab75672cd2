package httpapi

import (
	"net/http"
	"net/netip"
	"slices"

	"github.com/go-chi/chi/v5/middleware"
	"github.com/go-chi/httprate"
)

// client is where a request comes from. An IPv6 address stands for its /64.
type client struct {
	// address cannot be forged: it is the peer's, or what trusted proxies report.
	address string
	// shared says that address is probably a proxy's, with many clients behind it.
	shared bool
	// forwarded is the client that a shared address names, which may be made up.
	forwarded string
}

// proxies finds the client behind the proxies that are trusted.
type proxies struct {
	trusted []netip.Prefix
	// pastTrusted reads X-Forwarded-For as far as trusted proxies wrote it, and
	// lastHop reads its last entry.
	pastTrusted, lastHop func(http.Handler) http.Handler
}

func newProxies(trusted []netip.Prefix) proxies {
	p := proxies{trusted: trusted, lastHop: middleware.ClientIPFromXFFTrustedProxies(1)}
	var ranges []string
	for _, prefix := range trusted {
		ranges = append(ranges, prefix.String())
	}
	if ranges != nil {
		p.pastTrusted = middleware.ClientIPFromXFF(ranges...)
	}
	return p
}

func peer(r *http.Request) netip.Addr {
	from, _ := netip.ParseAddrPort(r.RemoteAddr) // the zero address is neither local nor trusted
	return from.Addr().Unmap()
}

func isForwarded(r *http.Request) bool { return r.Header["X-Forwarded-For"] != nil }

// local reports whether a request comes from this host, and not through a proxy.
func local(r *http.Request) bool { return !isForwarded(r) && peer(r).IsLoopback() }

func (p proxies) trusts(from netip.Addr) bool {
	return slices.ContainsFunc(p.trusted, func(prefix netip.Prefix) bool { return prefix.Contains(from) })
}

// clientOf assumes that a private peer is a proxy, even when it is not trusted.
func (p proxies) clientOf(r *http.Request) client {
	from := peer(r)
	trusted := p.trusts(from)
	if trusted {
		if address := addressBy(p.pastTrusted, r); address != "" {
			return client{address: address}
		}
	}
	return client{address: httprate.CanonicalizeIP(from.String()), shared: trusted || from.IsLoopback() || from.IsPrivate()}
}

// claimedClientOf is clientOf, and also fills in forwarded.
func (p proxies) claimedClientOf(r *http.Request) client {
	found := p.clientOf(r)
	if found.shared {
		found.forwarded = addressBy(p.lastHop, r)
	}
	return found
}

// addressBy returns the address that one of chi's middlewares finds, if any.
func addressBy(find func(http.Handler) http.Handler, r *http.Request) (address string) {
	find(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		address = middleware.GetClientIP(r.Context())
	})).ServeHTTP(nil, r)
	return httprate.CanonicalizeIP(address)
}
