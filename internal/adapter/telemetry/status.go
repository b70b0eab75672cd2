package telemetry

import (
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"leaderboard/internal/app/query"
	"leaderboard/internal/domain/event"
)

// Status is an instance's health. An unknown value is left out of a scrape,
// since a zero would look healthy.
type Status struct {
	Ready bool
	// Parts says whether each part in use answers.
	Parts    map[string]bool
	Position event.Position
	// Overview is nil on a reader, and while the log is being read.
	Overview *query.Overview
	// Counted is false if the overview's counts could not be read from the database.
	Counted         bool
	RefreshInterval time.Duration
}

// Watch has each scrape call read once.
func (m *Metrics) Watch(read func() Status) { m.registry.MustRegister(statusCollector(read)) }

type statusCollector func() Status

// Describe declares nothing, which lets the set of metrics vary between scrapes.
func (statusCollector) Describe(chan<- *prometheus.Desc) {}

func (read statusCollector) Collect(out chan<- prometheus.Metric) {
	gauge := func(name, help string, value float64, labels prometheus.Labels) {
		out <- prometheus.MustNewConstMetric(prometheus.NewDesc(prefix+name, help, nil, labels), prometheus.GaugeValue, value)
	}
	s, flag := read(), map[bool]float64{true: 1}
	gauge("ready", "1 while the instance gives right answers and is not shutting down.", flag[s.Ready], nil)
	for part, up := range s.Parts {
		gauge("part_up", "1 while a part in use answers.", flag[up], prometheus.Labels{"part": part})
	}
	gauge("log_position", "The position in the event log that replies reflect.", float64(s.Position), nil)
	o := s.Overview
	if o == nil {
		return
	}
	gauge("log_lag_seconds", "Time since the instance was last known to be at the end of the log.", o.LagSeconds, nil)
	gauge("members", "Members held in memory.", float64(o.Members), nil)
	gauge("refresh_interval_seconds", "The configured time between refreshes.", s.RefreshInterval.Seconds(), nil)
	if o.RefreshedAt != nil {
		// A refresh that a wrong clock dated ahead must not look fresh until then.
		gauge("refresh_age_seconds", "Time since the latest refresh by any instance.", o.Now.Sub(*o.RefreshedAt).Abs().Seconds(), nil)
	}
	if s.Counted {
		gauge("outbox_backlog_events", "Published events that Kafka has yet to take.", float64(o.Backlog), nil)
		gauge("rejected_events_held", "Refused events from pulled sources that wait for a retry.", float64(o.Rejected), nil)
	}
}
