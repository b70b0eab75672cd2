package main

import (
	"fmt"
	"strings"
	"testing"

	"github.com/alecthomas/kong"
)

func TestRunKeepsMatchingScenariosAndRefusesAPatternThatMatchesNone(t *testing.T) {
	for patterns, want := range map[string]string{
		"^kafka/,^alone/my-": "alone/my-rank kafka/ingest",
		"^kafka/,typo":       `--run: no scenario matches "typo"; --list names them`,
	} {
		var o options
		if _, err := kong.Must(&o).Parse([]string{"--run", patterns}); err != nil {
			t.Fatal(err)
		}
		chosen, err := choose(o.Only)
		var got []string
		for _, setup := range chosen {
			for _, scenario := range setup.scenarios {
				got = append(got, scenario.name)
			}
		}
		if err != nil {
			got = append(got, fmt.Sprint(err))
		}
		if strings.Join(got, " ") != want {
			t.Errorf("--run %s gives %q, want %q", patterns, got, want)
		}
	}
}
