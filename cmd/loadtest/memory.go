package main

import (
	"bytes"
	"fmt"
	"os/exec"
	"strconv"
	"strings"
	"time"
)

// residentMB is a process's resident memory, in units of 10⁶ bytes.
func residentMB(pid int) (float64, error) {
	output, err := exec.Command("ps", "-o", "rss=", "-p", strconv.Itoa(pid)).Output()
	if err != nil {
		return 0, fmt.Errorf("read the memory of process %d: %w", pid, err)
	}
	kib, err := strconv.ParseFloat(string(bytes.TrimSpace(output)), 64)
	return kib * 1024 / 1e6, err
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
