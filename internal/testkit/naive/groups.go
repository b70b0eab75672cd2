package naive

import (
	"slices"
	"time"
)

// Groups maps members to their group of a kind at the end of a period.
func (l *Log) Groups(b Board, period, kind string) map[string]string {
	p, groups := b.period(period), map[string]string{}
	for _, e := range l.Events {
		if _, known := groups[e.UserID]; !known {
			groups[e.UserID] = l.groupOf(p, e.UserID, kind, p.beforeEnd)
		}
	}
	return groups
}

// groupOf returns a member's group of a kind, by the latest placement that had begun.
// Their first, if it was sent undated, also reaches back over the periods that had not
// ended, and over history.
func (l *Log) groupOf(p period, member, kind string, begun func(time.Time) bool) string {
	isRegion := kind == "province" || kind == "city"
	var latest, first Event
	for _, e := range l.Events {
		if e.UserID != member {
			continue
		}
		if isRegion && e.Type == "profile" {
			e.Type, e.Kind, e.Group = "membership", kind, map[string]string{"province": e.ProvinceCode, "city": e.CityCode}[kind]
		}
		if e.Type != "membership" || e.Kind != kind || !isRegion && slices.ContainsFunc(l.Events, func(r Event) bool { return r.TargetID == e.ID }) {
			continue
		}
		if begun(e.OccurredAt) && e.after(latest) {
			latest = e
		}
		// A profile without a region is not a placement that a later one comes second to.
		if first.ID == "" && (!isRegion || e.Group != "") {
			first = e
		}
	}
	placed := latest.Group != "" || !isRegion && latest.ID != ""
	if !placed && first.undated && !begun(first.OccurredAt) && (p.beforeEnd(first.OccurredAt) || p.isHistory()) {
		return first.Group
	}
	return latest.Group
}
