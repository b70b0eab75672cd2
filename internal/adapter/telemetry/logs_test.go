package telemetry_test

import (
	"log/slog"
	"strings"
	"testing"

	"leaderboard/internal/adapter/telemetry"
	"leaderboard/internal/app/store"
)

func TestAttributesFromWithCountAsTheLinesOwn(t *testing.T) {
	var out strings.Builder
	log := telemetry.NewLogger(&out, slog.LevelError).With("source", "kafka", "traceId", "abc").With("error", store.ErrStatementFailed)
	log.Warn("cannot read", "offset", 7)
	for _, want := range []string{`"level":"error"`, `"traceId":"abc","context":{"source":"kafka","error":`, `"offset":7}}`} {
		if !strings.Contains(out.String(), want) {
			t.Errorf("%s lacks %s", out.String(), want)
		}
	}
}
