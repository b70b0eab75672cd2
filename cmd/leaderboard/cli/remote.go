package cli

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"time"

	"leaderboard/internal/adapter/apiclient"
	"leaderboard/internal/app/access"
)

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
		f.Token, err = f.mint(access.Caller{ID: "command-line", Role: access.RoleNamed(role)}, 24*time.Hour)
		if err != nil {
			return nil, fmt.Errorf("give --token, or the server's settings: %w", err)
		}
	}
	client, err := apiclient.New(f.baseURL(), f.Token)
	return client, blame("--url", err)
}

type rebuildCmd struct{ serverFlags }

func (c *rebuildCmd) Run(ctx context.Context, h Host) error {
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

func (c *verifyCmd) Run(ctx context.Context, h Host) error {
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
