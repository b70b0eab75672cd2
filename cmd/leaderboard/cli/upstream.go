package cli

import (
	"errors"
	"time"

	"leaderboard/internal/adapter/scheduler"
	"leaderboard/internal/adapter/upstream"
	"leaderboard/internal/app/profiles"
	"leaderboard/internal/domain/board"
)

type upstreamSettings struct {
	ReferralURL     string        `env:"REFERRAL_SERVICE_URL" name:"referral-service-url" placeholder:"URL" help:"The service that owns the built-in boards' team figures."`
	ReferralToken   string        `env:"REFERRAL_SERVICE_TOKEN" name:"referral-service-token" placeholder:"TOKEN" help:"A bearer token for it."`
	IdentityURL     string        `env:"IDENTITY_SERVICE_URL" name:"identity-service-url" placeholder:"URL" help:"The service to fetch displayed members' profiles from."`
	IdentityToken   string        `env:"IDENTITY_SERVICE_TOKEN" name:"identity-service-token" placeholder:"TOKEN" help:"A bearer token for it."`
	Timeout         time.Duration `env:"UPSTREAM_TIMEOUT" name:"upstream-timeout" default:"10s" help:"How long one request to either service may take."`
	ProfileMaxAge   time.Duration `env:"PROFILE_MAX_AGE" name:"profile-max-age" default:"24h" help:"The age at which a displayed profile is fetched again."`
	ProfileInterval time.Duration `env:"PROFILE_INTERVAL" name:"profile-interval" default:"10s" help:"How often to look for missing and stale profiles."`
}

func (c *core) attachUpstream() error {
	s := c.settings.Upstream
	if s.Timeout <= 0 {
		return errors.New("UPSTREAM_TIMEOUT must be above zero")
	}
	if s.ProfileInterval < time.Second || s.ProfileMaxAge < 5*time.Minute {
		return errors.New("PROFILE_INTERVAL must be 1s or more, and PROFILE_MAX_AGE 5m or more")
	}
	if s.ReferralURL != "" {
		client, err := upstream.NewClient(s.ReferralURL, s.ReferralToken, s.Timeout)
		if err != nil {
			return blame("REFERRAL_SERVICE_URL", err)
		}
		c.refresh.Figures, c.source = upstream.Referral{Client: client}, board.ReferralService
	}
	if s.IdentityURL != "" {
		client, err := upstream.NewClient(s.IdentityURL, s.IdentityToken, s.Timeout)
		if err != nil {
			return blame("IDENTITY_SERVICE_URL", err)
		}
		fetcher := &profiles.Service{
			Projector: c.projector, Leases: c.db.Tables().Leases, Tops: c.db.Tables().Rankings, Ingest: c.ingest, Directory: upstream.Identity{Client: client},
			MaxAge: s.ProfileMaxAge, Now: c.Now, Log: c.log,
		}
		c.jobs = append(c.jobs, scheduler.Job{Every: s.ProfileInterval, Tick: fetcher.Tick})
	}
	return nil
}
