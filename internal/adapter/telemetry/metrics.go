package telemetry

import (
	"database/sql"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"leaderboard/internal/app/ingest"
	"leaderboard/internal/app/supervise"
)

const prefix = "leaderboard_"

// Metrics is one instance's Prometheus registry.
type Metrics struct {
	registry  *prometheus.Registry
	factory   promauto.Factory
	requests  *prometheus.HistogramVec
	events    *prometheus.CounterVec
	cache     *prometheus.CounterVec
	refreshes *prometheus.HistogramVec
}

// NewMetrics returns a registry with the process's own metrics in it.
func NewMetrics() *Metrics {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	m := &Metrics{registry: registry, factory: promauto.With(registry)}
	m.requests = m.factory.NewHistogramVec(prometheus.HistogramOpts{
		Name: prefix + "http_request_duration_seconds", Help: "Time taken to answer, by route and class of status.",
		Buckets: []float64{.0005, .001, .0025, .005, .01, .025, .05, .1, .25, 1, 5},
	}, []string{"method", "route", "status"})
	m.events = m.factory.NewCounterVec(prometheus.CounterOpts{
		Name: prefix + "events_total", Help: "Events offered, by source and by whether they were accepted, duplicate or rejected.",
	}, []string{"source", "outcome"})
	m.cache = m.factory.NewCounterVec(prometheus.CounterOpts{
		Name: prefix + "cache_lookups_total", Help: "Look-ups of past periods and of the readers' copy, by tier and by whether they hit.",
	}, []string{"tier", "result"})
	m.refreshes = m.factory.NewHistogramVec(prometheus.HistogramOpts{
		Name: prefix + "refresh_duration_seconds", Help: "Time taken by refreshes on this instance, by outcome.",
		Buckets: []float64{.05, .25, 1, 3, 10, 60, 300},
	}, []string{"outcome"})
	m.factory.NewCounterFunc(prometheus.CounterOpts{Name: prefix + "panics_total", Help: "Panics that were recovered from."},
		func() float64 { return float64(supervise.Panics()) })
	// A series that starts at 1 shows no increase, and the first failure would be missed.
	m.refreshes.WithLabelValues("ok")
	m.refreshes.WithLabelValues("failed")
	return m
}

// Handler serves the metrics.
func (m *Metrics) Handler() http.Handler {
	return promhttp.HandlerFor(m.registry, promhttp.HandlerOpts{})
}

// Route returns what to call after each of a route's requests.
func (m *Metrics) Route(method, pattern string) func(status int, took time.Duration) {
	var classes [6]func() prometheus.Observer
	for class := range classes {
		classes[class] = sync.OnceValue(func() prometheus.Observer {
			return m.requests.WithLabelValues(method, pattern, strconv.Itoa(class)+"xx")
		})
	}
	return func(status int, took time.Duration) {
		// A forwarded reply may have any status of three digits.
		classes[min(status/100, len(classes)-1)]().Observe(took.Seconds())
	}
}

// Ingested counts what became of a batch.
func (m *Metrics) Ingested(source string, result ingest.Result) {
	count := func(outcome string, events int) {
		if events > 0 {
			m.events.WithLabelValues(source, outcome).Add(float64(events))
		}
	}
	count("accepted", result.Accepted)
	count("duplicate", result.Duplicates)
	count("rejected", len(result.Rejected))
}

// Tier returns what to call after each look-up in one tier of cache.
func (m *Metrics) Tier(tier string) func(hit bool) {
	results := map[bool]prometheus.Counter{true: m.cache.WithLabelValues(tier, "hit"), false: m.cache.WithLabelValues(tier, "miss")}
	return func(hit bool) { results[hit].Inc() }
}

// Refreshed times a refresh.
func (m *Metrics) Refreshed(took time.Duration, err error) {
	outcome := "ok"
	if err != nil {
		outcome = "failed"
	}
	m.refreshes.WithLabelValues(outcome).Observe(took.Seconds())
}

// WebhookAttempts adds a counter, and returns the function that counts an attempt
// to post an event.
func (m *Metrics) WebhookAttempts() func(err error) {
	attempts := m.factory.NewCounterVec(prometheus.CounterOpts{
		Name: prefix + "webhook_attempts_total", Help: "Attempts to post a published event to the webhook's receiver.",
	}, []string{"outcome"})
	delivered, failed := attempts.WithLabelValues("delivered"), attempts.WithLabelValues("failed")
	return func(err error) {
		if err != nil {
			failed.Inc()
			return
		}
		delivered.Inc()
	}
}

// CountStreams measures how many of an API's streams are open.
func (m *Metrics) CountStreams(api http.Handler) http.Handler {
	open := m.factory.NewGauge(prometheus.GaugeOpts{Name: prefix + "open_streams", Help: "Streams that clients have open."})
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if strings.HasSuffix(r.URL.Path, "/stream") {
			open.Inc()
			defer open.Dec()
		}
		api.ServeHTTP(w, r)
	})
}

// Gauge adds a value that is read at each scrape.
func (m *Metrics) Gauge(name, help string, read func() float64) {
	m.LabelledGauge(name, help, nil, read)
}

// LabelledGauge is Gauge for one of several values of a name.
func (m *Metrics) LabelledGauge(name, help string, labels map[string]string, read func() float64) {
	m.factory.NewGaugeFunc(prometheus.GaugeOpts{Name: prefix + name, Help: help, ConstLabels: labels}, read)
}

// Pool adds a connection pool's statistics.
func (m *Metrics) Pool(name string, pool *sql.DB) {
	m.registry.MustRegister(collectors.NewDBStatsCollector(pool, name))
}
