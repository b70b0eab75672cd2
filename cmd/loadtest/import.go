package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

// importFile runs the binary's import on a CSV file, between two turns of HTTP batches.
func importFile(ctx context.Context, s *stage) (r result, err error) {
	rows := s.Members * s.PerMember
	folder, err := os.MkdirTemp("", "loadtest-")
	if err != nil {
		return r, err
	}
	defer os.RemoveAll(folder)
	file := filepath.Join(folder, "scores.csv")
	overHTTP := s.writeLoad(sumBoard, batchSize, batchConnections)
	baseline, err := overHTTP.runFor(ctx, s.Duration)
	if err := errors.Join(err, s.community.writeCSV(file, rows)); err != nil {
		return r, err
	}

	client := exec.CommandContext(ctx, s.Binary, "import", file, "--type", "score",
		"--url", "http://"+s.service.addr, "--token", s.service.token)
	client.Env = []string{}
	var peak float64
	if r.took, err = timed(func() (err error) { peak, err = runWatchingMemory(client); return err }); err != nil {
		return result{}, err
	}
	after, err := overHTTP.runFor(ctx, s.Duration)
	baseline.add(after)
	r.rate, r.baseline, r.baselineRate = float64(rows)/r.took.Seconds(), "HTTP batches", baseline.rate()
	r.note(whole(float64(rows)) + " rows")
	r.note("client at most " + whole(peak) + " MB")
	return r, errors.Join(err, baseline.err(), s.verify(ctx, sumBoard.slug, "", s.community.ranking(sumBoard)))
}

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

// runWatchingMemory returns the most resident memory seen. It samples, because
// the peak that Linux reports for a child includes its parent's at the fork.
func runWatchingMemory(cmd *exec.Cmd) (peakMB float64, err error) {
	var output strings.Builder
	cmd.Stdout, cmd.Stderr = &output, &output
	if err := cmd.Start(); err != nil {
		return 0, err
	}
	exited := make(chan error, 1)
	go func() { exited <- cmd.Wait() }()
	for wait := 20 * time.Millisecond; ; wait = min(2*wait, 500*time.Millisecond) {
		select {
		case err := <-exited:
			if err != nil {
				return 0, fmt.Errorf("%s: %w: %.500s", cmd.Args[1], err, output.String())
			}
			return peakMB, nil
		case <-time.After(wait):
			if mb, err := residentMB(cmd.Process.Pid); err == nil {
				peakMB = max(peakMB, mb)
			}
		}
	}
}
