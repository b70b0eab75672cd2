// Command leaderboard serves live team leaderboards, and is its own client.
package main

import (
	"time"

	"leaderboard/cmd/leaderboard/cli"
)

// version is set when a release is built.
var version = "dev"

func main() { cli.Main(version, time.Now) }
