package cli

import (
	"context"
	"errors"
	"fmt"
	"time"

	"leaderboard/internal/adapter/jwtauth"
	"leaderboard/internal/app/access"
	"leaderboard/internal/domain/event"
)

type versionCmd struct{}

func (versionCmd) Run(h Host) error {
	_, err := fmt.Fprintln(h.Stdout, "leaderboard", h.Version)
	return err
}

type migrateCmd struct{ storeSettings }

func (c *migrateCmd) Run(ctx context.Context, h Host) error {
	db, err := c.open()
	if err != nil {
		return err
	}
	if err := errors.Join(db.Migrate(ctx), db.Close()); err != nil {
		return err
	}
	_, err = fmt.Fprintln(h.Stdout, "The schema is up to date.")
	return err
}

type tokenCmd struct {
	Sub  string        `required:"" placeholder:"ID" help:"The member, or the name of the admin or service."`
	Role string        `enum:"admin,ingest,read,user" default:"user" help:"admin, ingest, read or user."`
	TTL  time.Duration `name:"ttl" default:"24h" help:"How long the token is good for."`
	Demo bool          `help:"Sign for 'serve --demo'."`
	siteSettings
}

func (c *tokenCmd) Run(h Host) error {
	id, err := event.ParseMemberID(c.Sub)
	if err != nil {
		return blame("--sub", err)
	}
	if c.Demo {
		c.siteSettings = c.forDemo()
	}
	token, err := c.mint(access.Caller{ID: id, Role: access.RoleNamed(c.Role)}, c.TTL)
	if err == nil {
		_, err = fmt.Fprintln(h.Stdout, token)
	}
	return err
}

func (s siteSettings) mint(caller access.Caller, ttl time.Duration) (string, error) {
	settings, err := s.tokens()
	if err != nil {
		return "", err
	}
	return jwtauth.Mint(settings, caller, time.Now().Add(ttl))
}
