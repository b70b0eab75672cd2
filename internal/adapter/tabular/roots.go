package tabular

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

var (
	// placeholderNumber matches zeros in any spelling, the nil UUID and the zero
	// address among them, and the negative numbers that stand for nothing.
	placeholderNumber = regexp.MustCompile(`^(?:-?(?:0x)?0[-0.,]*|-(?:1|9+)(?:[.,]0+)?)$`)
	placeholderWords  = []string{
		"none", "null", "nil", "nan", "na", "undefined", "unknown", "empty", "blank", "false", "no",
		"root", "top", "nobody", "noreferrer", "noparent", "无", "無", "空", "没有", "暂无", "无推荐人",
	}
)

// isPlaceholder reports whether a referrer looks like a mark for "none".
func isPlaceholder(referrer string) bool {
	word := strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsNumber(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, referrer)
	return word == "" || referrer == `\N` || slices.Contains(placeholderWords, word) || placeholderNumber.MatchString(referrer)
}

// isNoReferrer reports whether --no-referrer names the row's referrer.
func (c *converter) isNoReferrer(r *row) bool {
	return slices.Contains(c.opts.NoReferrer, c.plainID(r, referrerID)) || slices.Contains(c.opts.NoReferrer, r.values[referrerID])
}

// plainID is an id as it would be sent, were it not refused.
func (c *converter) plainID(r *row, f field) string {
	if c.isFixed.has(f) {
		return c.fixed[f]
	}
	if r.numbers.has(f) {
		return wholeNumber(c.cell(r, f))
	}
	return c.cell(r, f)
}

// checkRoots fails on a referrer such as 0 or "none", which would become a member
// whose team is the whole tree. One that has a row of its own is a real member.
// --retract is not checked, since it is how such links are undone.
func (c *converter) checkRoots() error {
	if c.opts.Verbatim || c.opts.Retract || c.isFixed.has(referrerID) || !c.src.layout.present.has(referrerID) && c.src.dialect != jsonValues {
		return nil
	}
	if s := c.src.layout.schema; s != nil && !s.fields().has(referrerID) {
		return nil
	}
	var suspects []string
	firstLine, members := map[string]int{}, map[string]bool{}
	err := c.src.each(func(r *row) error {
		member, referrer := c.plainID(r, userID), c.plainID(r, referrerID)
		if member != "" && isPlaceholder(member) {
			members[member] = true
		}
		if r.err == nil && referrer != "" && firstLine[referrer] == 0 && isPlaceholder(referrer) && !c.isNoReferrer(r) {
			suspects, firstLine[referrer] = append(suspects, referrer), r.line
		}
		return nil
	})
	if err != nil {
		return err
	}
	suspects = slices.DeleteFunc(suspects, func(referrer string) bool { return members[referrer] })
	if len(suspects) == 0 {
		return nil
	}
	return fmt.Errorf("line %d: referrerId: %s has no row of its own and looks like a mark for no referrer; "+
		"if it is, give --no-referrer=%[2]s, and if it is a member, add a row for them or give --verbatim", firstLine[suspects[0]], quote(suspects[0]))
}
