package cli

import (
	"cmp"
	"errors"
	"strings"

	"leaderboard/internal/domain/board"
	"leaderboard/internal/domain/event"
)

// checkAddresses refuses what a library would misread and then quote, password and all.
func (c *serveCmd) checkAddresses() error {
	for setting, address := range map[string]string{"DATABASE_URL": c.DatabaseURL, "DATABASE_READ_URL": c.ReadURL, "REDIS_URL": c.Redis.URL} {
		_, rest, _ := strings.Cut(address, "://")
		rest, _, _ = strings.Cut(rest, "?")
		if at := strings.LastIndex(rest, "@"); at >= 0 && strings.ContainsAny(rest[:at], "/@#") {
			return blame(setting, errors.New("percent-encode any /, @, # or ? in the user name and password"))
		}
	}
	if strings.Contains(strings.Join(c.Kafka.Brokers, ","), "@") {
		return errors.New("KAFKA_BROKERS takes HOST:PORT; credentials go in KAFKA_SASL_USERNAME and KAFKA_SASL_PASSWORD")
	}
	return blame("JWT_JWKS_URL", checkWebURL(c.JWT.JWKSURL))
}

// checkWebURL passes an empty address.
func checkWebURL(address string) (err error) {
	if address != "" {
		_, err = event.ParseWebURL(address)
	}
	return err
}

func (c *serveCmd) check() error {
	if c.TimeZone == "" && c.DatabaseURL != "" && !c.Redis.isReader() {
		return errors.New("on Postgres, set TIME_ZONE: it decides when each day's board closes")
	}
	if c.ReadURL != "" && c.DatabaseURL == "" {
		return errors.New("DATABASE_READ_URL needs DATABASE_URL: a SQLite store has no replica")
	}
	c.TimeZone = cmp.Or(c.TimeZone, "UTC")
	if _, err := board.LoadZone(c.TimeZone); err != nil {
		return blame("TIME_ZONE", err)
	}
	if c.Grace < 0 || c.PublicRate < 0 || c.UserRate < 0 {
		return errors.New("FINALIZE_GRACE, RATE_LIMIT_PUBLIC and RATE_LIMIT_USER must not be negative")
	}
	return nil
}
