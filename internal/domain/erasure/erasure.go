// Package erasure decides what to blank, in the log and in rejected messages,
// once a member has been erased.
//
// A rejected message follows no schema: its fields may have any names, and it
// need not be JSON. So in an event that names an erased member, every text is blanked
// unless its field is known to hold no profile. Ids, amounts and times stay, and
// so do tags, groups and the message's other events, byte for byte.
package erasure

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"leaderboard/internal/domain/event"
)

// Policy says whose profiles are to be blanked.
type Policy struct {
	Erased func(event.MemberID) bool
	// Cards holds their profiles, which are known only at the moment of erasure.
	// Those texts are blanked even in an event that has no erased id.
	Cards []event.Card
}

// These match a field's path in lower case, without punctuation.
var (
	subjectField = regexp.MustCompile(`^(data|payload|event|body|profile)*((user|member|player|account|customer)(id)?|uid|openid|sub)$`)
	memberField  = regexp.MustCompile(`(user|member|player|account|customer|referrer|friend|parent|inviter|sponsor|owner)s?(ids?)?$|uid$|openid$|^sub$`)
	neutralField = regexp.MustCompile(`^tags|(ids?|type|metric|amount|replaces|linked|(occurred|created|updated)at|time|timestamp)$`)
	profileField = regexp.MustCompile(`name|nick|avatar|province|city|phone|mobile`)
	// ownField is a part of the profile of the member whom an event is about.
	ownField = regexp.MustCompile(`^(user|member)?(name|nickname|avatar|provincecode|citycode)$`)
)

// idFields are those of a valid event that hold an identifier. One that happens
// to equal a nickname must stay, or a retry would store another event.
var idFields = []string{"id", "type", "userId", "amount", "occurredAt", "metric", "referrerId", "replaces", "friendId", "linked", "targetId", "kind", "group"}

// mentions says whether an event's subject is an erased member or another one, and
// whether any of its fields names an erased member.
type mentions struct{ aboutErased, aboutOther, namesErased bool }

// Blank returns message without the erased members' profiles.
func (p Policy) Blank(message string) string {
	values := scan(message)
	if !slices.ContainsFunc(values, p.mayConcernErased) {
		return message
	}
	events := p.mentionsByRecord(values)
	var out strings.Builder
	copied := 0
	for _, v := range values {
		replacement, changed := p.replace(v, mentionsOf(events, v.record))
		if changed && v.start >= copied {
			out.WriteString(message[copied:v.start])
			out.WriteString(replacement)
			copied = v.end
		}
	}
	return out.String() + message[copied:]
}

// mayConcernErased spares most messages the matching of field names.
func (p Policy) mayConcernErased(v value) bool {
	return p.holdsErasedID(v) || p.holdsKnownText(v.text) || v.holdsJSON()
}

func (p Policy) mentionsByRecord(values []value) map[*record]mentions {
	events := map[*record]mentions{}
	for _, v := range values {
		if v.path != "" && !memberField.MatchString(v.path) {
			continue
		}
		m, erased := events[v.record], p.holdsErasedID(v)
		m.namesErased = m.namesErased || erased
		if subjectField.MatchString(v.path) {
			m.aboutErased, m.aboutOther = m.aboutErased || erased, m.aboutOther || !erased
		}
		events[v.record] = m
	}
	return events
}

// mentionsOf returns a record's mentions or, if it names no member, those of the
// nearest record around it that does.
func mentionsOf(events map[*record]mentions, r *record) mentions {
	for r.parent != nil && events[r] == (mentions{}) {
		r = r.parent
	}
	return events[r]
}

// holdsErasedID compares whole ids, so 42 is not found in 420.
func (p Policy) holdsErasedID(v value) bool {
	if p.Erased(event.MemberID(v.text)) {
		return true
	}
	return !v.quoted && slices.ContainsFunc(words(v.text), func(word string) bool { return p.Erased(event.MemberID(word)) })
}

func (p Policy) replace(v value, m mentions) (replacement string, changed bool) {
	if v.isMetadata {
		return event.BlankMetadata, m.aboutErased
	}
	if v.text == "" || slices.Contains(idFields, v.field) {
		return "", false
	}
	if p.isPersonal(v, m) {
		return `""`, true
	}
	if v.holdsJSON() && !ownField.MatchString(v.path) {
		inner := p.Blank(v.text)
		return quote(inner), inner != v.text
	}
	return "", false
}

func (p Policy) isPersonal(v value, m mentions) bool {
	if m.aboutOther && !m.aboutErased && ownField.MatchString(v.path) {
		return false
	}
	if p.Erased(event.MemberID(v.text)) && !profileField.MatchString(v.path) {
		return false
	}
	if p.holdsKnownText(v.text) {
		return true
	}
	if !m.namesErased || memberField.MatchString(v.path) {
		return false
	}
	if profileField.MatchString(v.path) {
		return true
	}
	_, err := strconv.ParseFloat(v.text, 64)
	isText := v.quoted || err != nil && !slices.Contains([]string{"true", "false", "null"}, v.text)
	return isText && !neutralField.MatchString(v.path)
}

func (p Policy) holdsKnownText(text string) bool {
	spaced := func(text string) string { return " " + strings.Join(words(text), " ") + " " }
	return slices.ContainsFunc(p.Cards, func(c event.Card) bool {
		return text != "" && (text == c.Nickname || text == c.Avatar) || len(words(c.Nickname)) > 0 && strings.Contains(spaced(text), spaced(c.Nickname))
	})
}
