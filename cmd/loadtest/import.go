package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
)

// importFile runs the binary's import on a CSV file.
func importFile(ctx context.Context, s *bench) (result, error) {
	return s.compareWithBatches(ctx, func(int) (r result, err error) {
		rows := s.Members * s.PerMember
		if err := s.community.writeCSV(s.csvFile(), rows); err != nil {
			return r, err
		}
		client := exec.CommandContext(ctx, s.Binary, "import", s.csvFile(), "--type", "score", "--url", s.service.URL, "--token", s.service.Token)
		client.Env = []string{}
		var peak float64
		r.took, err = timed(func() (err error) { peak, err = runWatchingMemory(client); return err })
		r.rate = float64(rows) / r.took.Seconds()
		r.note(formatCount(float64(rows)) + " rows")
		r.note("client at most " + formatCount(peak) + " MB")
		return r, err
	})
}

func (s *bench) csvFile() string { return filepath.Join(s.folder, "scores.csv") }

// writeCSV writes scores for the sum board, and records them as sent.
func (c *community) writeCSV(path string, rows int) error {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	out := bufio.NewWriter(file)
	fmt.Fprintln(out, "id,userId,metric,amount,occurredAt")
	for range rows {
		member, amount := c.rng.IntN(c.Members), c.amount(c.rng)
		c.points[member] += amount
		id := appendEventID(nil, c.events.Add(1), c.IDs)
		fmt.Fprintf(out, "%s,%s,%s,%d,%s\n", id, c.memberID(member), sumBoard.metric, amount, c.now)
	}
	return errors.Join(out.Flush(), file.Close())
}
