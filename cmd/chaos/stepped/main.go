// Command stepped is the leaderboard program on a wall clock that the chaos driver
// can set. It is never shipped.
//
// The file that CLOCK_STEP_FILE names holds a duration such as "-5m", which is
// added to the host's time. The monotonic clock is left alone, as by a real step.
package main

import (
	"os"
	"time"

	"leaderboard/cmd/leaderboard/cli"
)

func main() {
	path := os.Getenv("CLOCK_STEP_FILE")
	cli.Main("chaos", func() time.Time {
		text, _ := os.ReadFile(path) // with no file there is no step
		step, _ := time.ParseDuration(string(text))
		return time.Now().Round(0).Add(step)
	})
}
