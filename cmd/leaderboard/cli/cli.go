// Package cli holds the commands of the leaderboard program, their settings and
// the wiring of a server.
package cli

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/alecthomas/kong"
)

// Host is what the program takes from its surroundings, apart from settings.
type Host struct {
	Stdout, Stderr io.Writer
	// Now is the clock for periods and events.
	Now func() time.Time
	// Monotonic is the time since any fixed moment, by a clock that is never set.
	Monotonic func() time.Duration
	Version   string
	// TuneGC lets serve and import set how often the process collects garbage.
	TuneGC bool
	// A read waits only briefly for Redis or a reader's database before it takes that to be
	// down, and for a publication in progress. These lengthen the two waits.
	ExtraOutageWait, ExtraPublicationWait time.Duration
}

// Commands is the command line, as kong reads it.
type Commands struct {
	Serve   serveCmd   `cmd:"" help:"Run the service."`
	Migrate migrateCmd `cmd:"" help:"Bring the database's schema up to date."`
	Token   tokenCmd   `cmd:"" help:"Print a signed token."`
	Import  importCmd  `cmd:"" help:"Send a file's rows to a running server as events."`
	Export  exportCmd  `cmd:"" help:"Download a whole board from a running server."`
	Rebuild rebuildCmd `cmd:"" help:"Have every instance replay the log, and repair stored periods."`
	Verify  verifyCmd  `cmd:"" help:"Check what is served and stored against the log."`
	Health  healthCmd  `cmd:"" help:"Exit with 0 if a running server is ready."`
	Version versionCmd `cmd:"" help:"Print the version."`
}

// Main runs the program as a process, on a wall clock, and exits.
func Main(version string, now func() time.Time) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	// A second signal ends the program at once.
	context.AfterFunc(ctx, stop)
	started := time.Now()
	monotonic := func() time.Duration { return time.Since(started) }
	os.Exit(Run(ctx, os.Args[1:], Host{Stdout: os.Stdout, Stderr: os.Stderr, Now: now, Monotonic: monotonic, Version: version, TuneGC: os.Getenv("GOGC") == ""}))
}

// Run returns the exit status: 1 for a failure, 2 for a wrong command line.
func Run(ctx context.Context, args []string, h Host) int {
	helped := false
	parser := kong.Must(&Commands{},
		kong.Name("leaderboard"), kong.Description("Live team leaderboards. Every setting is a flag or an environment variable."),
		kong.Writers(h.Stdout, h.Stderr), kong.Exit(func(int) { helped = true }),
		kong.BindTo(ctx, (*context.Context)(nil)), kong.Bind(h),
	)
	if len(args) == 0 {
		args = []string{"--help"}
	}
	command, err := parser.Parse(args)
	if helped {
		return 0
	}
	status := 2
	if err == nil {
		status, err = 1, command.Run()
	}
	if err == nil {
		return 0
	}
	_, _ = fmt.Fprintln(h.Stderr, "leaderboard:", err)
	return status
}
