package main

import (
	"errors"
	"fmt"
	"log"
	"math"
	"runtime"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
)

// A result is one row of the report. Zero fields are left blank.
type result struct {
	rate         float64 // right requests, events or rows a second
	took         time.Duration
	p99          time.Duration
	baseline     string
	baselineRate float64
	podiumRate   float64
	notes        []string
}

func (r *result) note(text string) { r.notes = append(r.notes, text) }

type report struct {
	podium bool
	rows   string
	failed []string
}

func (t *report) add(name string, r result, err error) {
	if err != nil {
		t.failed = append(t.failed, name)
		r.note("**failed:** " + strings.NewReplacer("\n", " ", "|", `\|`).Replace(err.Error()))
	}
	row := []string{
		name, formatCount(r.rate), formatDuration(r.took), formatDuration(r.p99),
		strings.TrimSpace(formatCount(r.baselineRate) + " " + r.baseline), formatRatio(r.rate, r.baselineRate),
	}
	if t.podium {
		row = append(row, formatCount(r.podiumRate), formatRatio(r.rate, r.podiumRate))
	}
	line := strings.Join(append(row, strings.Join(r.notes, "; ")), " | ")
	t.rows += "| " + line + " |\n"
	log.Println(line)
}

// print writes the table, and fails if any scenario did.
func (t *report) print(o *options) error {
	if len(t.rows) == 0 {
		return nil
	}
	scores := "skewed"
	if o.Tied {
		scores = "mostly tied"
	}
	text := fmt.Sprintf("%s members on %s; %s tree, %s scores, %s event ids; %d connections, %d × %v; %d cores, %s/%s.\n\n",
		formatCount(float64(o.Members)), strings.Join(append([]string{o.Store}, o.Setting...), " "), o.Tree, scores, o.IDs,
		o.Connections, o.Rounds, o.Duration, runtime.NumCPU(), runtime.GOOS, runtime.GOARCH)
	header := []string{"Scenario", "Per second", "Time", "p99", "Baseline", "× baseline"}
	if t.podium {
		header = append(header, "Podium", "× Podium")
	}
	text += "| " + strings.Join(header, " | ") + " | Notes |\n|---|" + strings.Repeat("--:|", len(header)-1) + "---|\n"
	_, err := fmt.Print(text, t.rows)
	if len(t.failed) > 0 {
		err = errors.Join(err, fmt.Errorf("failed: %s", strings.Join(t.failed, ", ")))
	}
	return err
}

func formatCount(n float64) string {
	if n == 0 {
		return ""
	}
	return humanize.Comma(int64(math.Round(n)))
}

func formatRatio(a, b float64) string {
	if b == 0 {
		return ""
	}
	return fmt.Sprintf("%.2f", a/b)
}

func formatDuration(d time.Duration) string {
	switch {
	case d == 0:
		return ""
	case d < time.Second:
		return fmt.Sprintf("%.2f ms", d.Seconds()*1000)
	default:
		return fmt.Sprintf("%.2f s", d.Seconds())
	}
}
