package tabular

import (
	"fmt"
	"math/bits"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"leaderboard/internal/domain/event"
)

// field is a name that an event may have. Generated ids hash fields in this
// order, so a new one goes at the end.
type field uint8

const (
	id field = iota
	kind
	userID
	referrerID
	friendID
	targetID
	replaces
	amount
	metric
	occurredAt
	nickname
	avatar
	provinceCode
	cityCode
	linked
	fieldCount
)

var fieldNames = [fieldCount]string{
	id: "id", kind: "type", userID: "userId", referrerID: "referrerId", friendID: "friendId",
	targetID: "targetId", replaces: "replaces", amount: "amount", metric: "metric",
	occurredAt: "occurredAt", nickname: "nickname", avatar: "avatar",
	provinceCode: "provinceCode", cityCode: "cityCode", linked: "linked",
}

func (f field) String() string { return fieldNames[f] }

func fieldNamed(name string) (field, bool) {
	name = fold(name)
	at := slices.IndexFunc(fieldNames[:], func(known string) bool { return strings.EqualFold(known, name) })
	return field(at), at >= 0
}

// fold drops from a column's name what people vary: case, width, spaces,
// underscores and hyphens.
func fold(name string) string {
	return strings.Map(func(r rune) rune {
		if r == '_' || r == '-' || unicode.IsSpace(r) || unicode.Is(unicode.Cf, r) {
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFKC.String(name))
}

type fieldSet uint16

func setOf(fields ...field) (set fieldSet) {
	for _, f := range fields {
		set |= 1 << f
	}
	return set
}

func (s fieldSet) has(f field) bool { return s&(1<<f) != 0 }

// all yields the members in field order.
func (s fieldSet) all(yield func(field) bool) {
	for s != 0 && yield(field(bits.TrailingZeros16(uint16(s)))) {
		s &= s - 1
	}
}

var (
	everyField  = fieldSet(1<<fieldCount - 1)
	eventIDs    = setOf(id, targetID, replaces)
	identifiers = eventIDs | setOf(userID, referrerID, friendID)
)

// schema is what a row of one event type holds.
type schema struct {
	kind event.Kind
	// required fields need a column and, except for a root's referrer, a value.
	required, optional fieldSet
	// identifying fields show the type in a file that does not state it.
	identifying fieldSet
}

var schemas = []schema{
	{event.Referral, setOf(userID, referrerID), setOf(replaces), setOf(referrerID)},
	{event.Score, setOf(userID, amount, occurredAt), setOf(metric, replaces), setOf(amount)},
	{event.Profile, setOf(userID), cardFields, cardFields},
	{event.Friendship, setOf(userID, friendID), setOf(linked), setOf(friendID)},
	{event.Retraction, setOf(targetID), 0, setOf(targetID)},
}

var cardFields = setOf(nickname, avatar, provinceCode, cityCode)

const typeChoices = "referral, score, profile, friendship or retraction"

func schemaNamed(name string) (*schema, error) {
	for i := range schemas {
		if strings.EqualFold(schemas[i].kind.String(), name) {
			return &schemas[i], nil
		}
	}
	return nil, fmt.Errorf("%s is not %s", quote(name), typeChoices)
}

func (s *schema) fields() fieldSet { return s.required | s.optional | setOf(id, kind, occurredAt) }

func (s *schema) retractable() bool { return (&event.Event{Kind: s.kind}).Retractable() }

// quote shows a value in a message, cut short and with control characters escaped.
func quote(value string) string { return fmt.Sprintf("%.60q", value) }
