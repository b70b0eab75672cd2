package telemetry_test

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"leaderboard/internal/adapter/telemetry"
)

func TestAStatusPast599CountsAsAServersError(t *testing.T) {
	metrics, scrape := telemetry.NewMetrics(), httptest.NewRecorder()
	observe := metrics.Route(http.MethodGet, "/feed")
	observe(http.StatusBadGateway, time.Second)
	observe(999, time.Second)
	metrics.Handler().ServeHTTP(scrape, httptest.NewRequest(http.MethodGet, "/metrics", nil))
	const want = `_count{method="GET",route="/feed",status="5xx"} 2`
	if !strings.Contains(scrape.Body.String(), want) {
		t.Errorf("the scrape lacks %s", want)
	}
}
