package board

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"leaderboard/internal/domain/event"
	"leaderboard/internal/domain/fault"
)

// Dimension names something that scores differ by: "tag:NAME" is one of their tags,
// and "group:KIND" their member's group of that kind.
type Dimension string

// Members is the entrant that a board has unless it names a Dimension.
const Members Dimension = "member"

// Tag returns the tag's name, or "" if d is not a tag.
func (d Dimension) Tag() string { return d.after("tag:") }

// Kind returns the kind of group, or "" if d is not a group.
func (d Dimension) Kind() string { return d.after("group:") }

func (d Dimension) after(prefix string) string {
	if name, found := strings.CutPrefix(string(d), prefix); found {
		return name
	}
	return ""
}

func (d Dimension) check(field string) error {
	name := cmp.Or(d.Tag(), d.Kind())
	if d != "" && name == "" {
		return fault.Invalid(field, "must be tag:NAME or group:KIND")
	}
	if err := event.CheckName(name, event.MaxTagNameBytes); d != "" && err != nil {
		return fault.InvalidFor(field, fmt.Errorf("its name %w", err))
	}
	return nil
}

// checkDimensions checks who is ranked, and against whom.
func (r *Rules) checkDimensions() error {
	if r.Entrant == Members || r.Entrant == Members+"s" {
		r.Entrant = ""
	}
	if err := cmp.Or(r.Entrant.check("entrant"), r.SplitBy.check("splitBy")); err != nil {
		return err
	}
	switch {
	case r.Entrant != "" && r.Entrant == r.SplitBy && r.Entrant.Tag() != "":
		return fault.Invalid("splitBy", fmt.Sprintf("is the same as entrant, so each %s would be ranked alone", r.Entrant.Tag())).Breaking("same_as_entrant")
	case r.Entrant != "" && r.Formula == Team:
		return fault.Invalid("entrant", "a team board ranks members, since only they have referrers").Breaking("not_for_team")
	case r.Source != "" && (r.Where != "" || r.SplitBy.Tag() != ""):
		return fault.Invalid("where, splitBy", "cannot go by tags while the referral service supplies the figures, which have none").Breaking("pulled")
	}
	return nil
}

// GoesBy reports whether a board ranks, or is split by, groups of a kind.
func (r *Rules) GoesBy(kind string) bool {
	return kind != "" && (r.Entrant.Kind() == kind || r.SplitBy.Kind() == kind)
}

// CountsRegions reports whether members' regions decide the board's results, or did
// under rules that its revisions may have been made by.
func (b *Board) CountsRegions() bool {
	counts := func(version Board) bool { return version.GoesBy(event.ProvinceKind) || version.GoesBy(event.CityKind) }
	return counts(*b) || slices.ContainsFunc(b.Earlier, counts)
}
