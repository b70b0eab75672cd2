package cli

import (
	"context"
	"net/http"
	"os"
	"sync"

	"leaderboard/internal/adapter/httpapi"
	"leaderboard/internal/adapter/telemetry"
)

// attachTraces does nothing unless a collector is named. The endpoints are
// checked here because the exporter would replace a malformed one with its default.
func (in *instance) attachTraces(ctx context.Context) error {
	named := false
	for _, setting := range []string{"OTEL_EXPORTER_OTLP_ENDPOINT", "OTEL_EXPORTER_OTLP_TRACES_ENDPOINT"} {
		endpoint := os.Getenv(setting)
		if err := checkWebURL(endpoint); err != nil {
			return blame(setting, err)
		}
		named = named || endpoint != ""
	}
	if !named {
		return nil
	}
	traces, err := telemetry.NewTraces(ctx, in.Version, in.log)
	if err != nil {
		return blame("traces", err)
	}
	in.onClose(traces.Close)
	in.trace = func(api http.Handler) http.Handler { return in.metrics.CountStreams(traces.Wrap(api)) }
	return nil
}

// status takes no longer than the readiness probe, whatever is down.
func (in *instance) status() telemetry.Status {
	ctx, cancel := context.WithTimeout(context.Background(), checkTimeout)
	defer cancel()
	var readiness httpapi.Readiness
	var checking sync.WaitGroup
	checking.Go(func() { readiness = in.readiness(ctx) })
	s := telemetry.Status{Parts: map[string]bool{}}
	if in.describe != nil {
		in.describe(ctx, &s)
	}
	checking.Wait()
	s.Ready, s.Position = readiness.Ready, in.api.Freshness.Position()
	for part, condition := range readiness.Details {
		if condition != httpapi.Disabled {
			s.Parts[part] = condition == httpapi.Up
		}
	}
	return s
}

// describeBoards adds what only a full instance knows. Without the database an
// overview still has what is in memory.
func (c *core) describeBoards(ctx context.Context, s *telemetry.Status) {
	overview, err := c.api.Full.Status.Overview(ctx)
	tables, notReady := c.api.Full.Query.Tables()
	if notReady == nil && !overview.Now.IsZero() {
		s.Overview, s.Counted, s.RefreshInterval = &overview, err == nil, tables.Config.RefreshInterval()
	}
}
