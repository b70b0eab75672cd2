package tabular

import (
	"fmt"
	"strings"

	"leaderboard/internal/domain/event"
)

// schema is what a row of one event type holds.
type schema struct {
	kind event.Kind
	// required fields need a column and, except for a root's referrer, a value.
	required, optional fieldSet
	// nullable fields are required ones whose empty cell is sent as null.
	nullable fieldSet
	// identifying fields show the type in a file that does not state it. A type whose
	// fields have everyday names has none: a file must hold its fields and no others.
	identifying fieldSet
	// subject is the one or two fields that say what a later event overwrites.
	subject fieldSet
}

var schemas = []schema{
	{kind: event.Referral, required: setOf(userID, referrerID), optional: setOf(replaces), identifying: setOf(referrerID), subject: setOf(userID)},
	{kind: event.Score, required: setOf(userID, amount, occurredAt), optional: setOf(metric, replaces, tags, metadata), identifying: setOf(amount)},
	{kind: event.Profile, required: setOf(userID), optional: profileFields, identifying: profileFields, subject: setOf(userID)},
	{kind: event.Friendship, required: setOf(userID, friendID), optional: setOf(linked), identifying: setOf(friendID), subject: setOf(userID, friendID)},
	{kind: event.Retraction, required: setOf(targetID), identifying: setOf(targetID)},
	{kind: event.Membership, required: setOf(userID, groupKind, group), nullable: setOf(group), subject: setOf(userID, groupKind)},
	{kind: event.Group, required: setOf(groupKind, group), optional: setOf(groupName, avatar), subject: setOf(groupKind, group)},
	{kind: event.Post, required: setOf(userID, postText), optional: setOf(postURL)},
	{kind: event.Market, required: setOf(market), optional: setOf(title, outcomes, status) | chainOrder, subject: setOf(market)},
	{kind: event.Trade, required: setOf(userID, market, tradedOutcome, side, quantity, cash, occurredAt), optional: setOf(sequence) | chainOrder},
	{kind: event.Settlement, required: setOf(market, payouts), optional: chainOrder},
}

var (
	profileFields = setOf(nickname, avatar, provinceCode, cityCode)
	chainOrder    = setOf(chainID, blockNumber, logIndex)
)

// TypeNames lists the types of event that a row can be.
func TypeNames() string {
	var names []string
	for i := range schemas {
		names = append(names, schemas[i].kind.String())
	}
	return strings.Join(names, ", ")
}

func schemaNamed(name string) (*schema, error) {
	for i := range schemas {
		if strings.EqualFold(schemas[i].kind.String(), name) {
			return &schemas[i], nil
		}
	}
	return nil, fmt.Errorf("%s is not one of %s", quote(name), TypeNames())
}

func (s *schema) fields() fieldSet { return s.required | s.optional | setOf(id, kind, occurredAt) }

func (s *schema) retractable() bool { return (&event.Event{Kind: s.kind}).Retractable() }
