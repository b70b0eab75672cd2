package tabular

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

const (
	// maxCauses bounds the memory of a RefusalList, and maxExamples that of each cause.
	maxCauses   = 1000
	maxExamples = 5
	// maxLineRanges is how many runs of lines are named for one cause.
	maxLineRanges = 30
)

// particulars matches what differs between refusals that have one cause.
var particulars = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|\d+`)

// RefusalList gathers refused rows, so that each cause is reported once.
type RefusalList struct {
	causes  []*refusalCause
	byCause map[string]*refusalCause
	// unlisted counts the rows whose causes came after maxCauses others.
	unlisted int
}

type refusalCause struct {
	count    int
	examples []Refusal
	// ranges holds the first and last line of each run, and ranged their rows.
	ranges [][2]int
	ranged int
}

// Add notes a refused row.
func (l *RefusalList) Add(r Refusal) {
	key := particulars.ReplaceAllString(r.Message, "")
	cause := l.byCause[key]
	if cause == nil && len(l.causes) == maxCauses {
		l.unlisted++
		return
	}
	if cause == nil {
		if l.byCause == nil {
			l.byCause = map[string]*refusalCause{}
		}
		cause = &refusalCause{}
		l.byCause[key], l.causes = cause, append(l.causes, cause)
	}
	cause.add(r)
}

func (c *refusalCause) add(r Refusal) {
	c.count++
	if c.count <= maxExamples {
		c.examples = append(c.examples, r)
	}
	switch last := len(c.ranges) - 1; {
	case last >= 0 && (r.Line == c.ranges[last][1] || r.Line == c.ranges[last][1]+1):
		c.ranges[last][1] = r.Line
	case len(c.ranges) < maxLineRanges:
		c.ranges = append(c.ranges, [2]int{r.Line, r.Line})
	default:
		return
	}
	c.ranged++
}

// String has a line for each cause, in file order. A cause that has only a few rows
// has a line for each different message.
func (l *RefusalList) String() string {
	var entries []Refusal
	for _, c := range l.causes {
		entries = append(entries, c.entries()...)
	}
	slices.SortStableFunc(entries, byLine)
	var text strings.Builder
	for _, r := range entries {
		text.WriteString(r.Message + "\n")
	}
	if l.unlisted > 0 {
		fmt.Fprintf(&text, "and %s for other causes\n", plural(l.unlisted, "row"))
	}
	return text.String()
}

// entries returns lines of the report, each with the first line of the file that it names.
func (c *refusalCause) entries() (entries []Refusal) {
	if first := c.examples[0]; c.count > maxExamples {
		return []Refusal{{first.Line, fmt.Sprintf("line %d: %s (%d rows: lines %s)", first.Line, first.Message, c.count, c.lines())}}
	}
	for i, first := range c.examples {
		if slices.IndexFunc(c.examples, func(r Refusal) bool { return r.Message == first.Message }) < i {
			continue
		}
		var lines []string
		for _, r := range c.examples[i:] {
			if r.Message == first.Message {
				lines = append(lines, "line "+strconv.Itoa(r.Line))
			}
		}
		text := strings.Join(lines, ", ") + ": " + first.Message
		if len(lines) > 1 {
			text += fmt.Sprintf(" (%d rows)", len(lines))
		}
		entries = append(entries, Refusal{first.Line, text})
	}
	return entries
}

func (c *refusalCause) lines() string {
	var runs []string
	for _, run := range c.ranges {
		text := strconv.Itoa(run[0])
		if run[1] > run[0] {
			text += "-" + strconv.Itoa(run[1])
		}
		runs = append(runs, text)
	}
	if c.count > c.ranged {
		runs = append(runs, fmt.Sprintf("and %d more", c.count-c.ranged))
	}
	return strings.Join(runs, ", ")
}
