package main

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"time"

	"leaderboard/internal/adapter/apiclient"
	"leaderboard/internal/adapter/jwtauth"
	"leaderboard/internal/app/access"
	"leaderboard/internal/domain/event"
)

type versionCmd struct{}

func (versionCmd) Run(h host) error {
	_, err := fmt.Fprintln(h.Stdout, "leaderboard", version)
	return err
}

type migrateCmd struct{ storeSettings }

func (c *migrateCmd) Run(ctx context.Context, h host) error {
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

func (c *tokenCmd) Run(h host) error {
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

// serverFlags finds a running server.
type serverFlags struct {
	URL   string `env:"LEADERBOARD_URL" name:"url" help:"The server. By default, the one that these settings would serve."`
	Token string `env:"LEADERBOARD_TOKEN" help:"A bearer token. By default, one is signed with the server's secret."`
	siteSettings
}

func (f serverFlags) baseURL() string {
	if f.URL != "" {
		return f.URL
	}
	return localURL(f.HTTPAddr)
}

// localURL reaches a listening address from its own host.
func localURL(addr string) string {
	name, port, err := net.SplitHostPort(addr)
	if err == nil && (name == "" || net.ParseIP(name).IsUnspecified()) {
		addr = net.JoinHostPort("127.0.0.1", port)
	}
	return "http://" + addr
}

func (f serverFlags) client(role string) (_ *apiclient.Client, err error) {
	if f.Token == "" {
		if f.Token, err = f.mint(access.Caller{ID: "command-line", Role: access.RoleNamed(role)}, 24*time.Hour); err != nil {
			return nil, fmt.Errorf("give --token, or the server's settings: %w", err)
		}
	}
	return apiclient.New(f.baseURL(), f.Token), nil
}

type rebuildCmd struct{ serverFlags }

func (c *rebuildCmd) Run(ctx context.Context, h host) error {
	client, err := c.client("admin")
	if err == nil {
		err = client.Rebuild(ctx)
	}
	if err == nil {
		_, err = fmt.Fprintln(h.Stdout, "Rebuilt from the log.")
	}
	return err
}

type verifyCmd struct{ serverFlags }

func (c *verifyCmd) Run(ctx context.Context, h host) error {
	client, err := c.client("admin")
	if err != nil {
		return err
	}
	verdict, err := client.Verify(ctx)
	if err != nil {
		return err
	}
	if !verdict.OK {
		return errors.New("differs from the log: " + verdict.Difference)
	}
	_, err = fmt.Fprintf(h.Stdout, "%d live rankings and %d stored periods agree with the log at position %d.\n", verdict.Boards, verdict.Periods, verdict.Position)
	return err
}

type healthCmd struct{ serverFlags }

func (c *healthCmd) Run(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, c.baseURL()+"/health/ready", nil)
	if err != nil {
		return err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return errors.New("not ready: " + response.Status)
	}
	return nil
}
