package event

import (
	"errors"
	"fmt"
	"io"
	"math/bits"
	"slices"
	"strings"
	"time"

	"github.com/cespare/xxhash/v2"
	"github.com/go-faster/jx"

	"leaderboard/internal/domain/fault"
	"leaderboard/internal/domain/pack"
)

const (
	// MaxBatch is the most events that one request may hold.
	MaxBatch = 10_000
	// MaxAhead is how far in the future an event may lie.
	MaxAhead = 10 * time.Minute
	// FirstYear is the earliest year that an event or a period may lie in.
	FirstYear = 1700
	// MaxCodeBytes limits a province or city code.
	MaxCodeBytes = 32
	// MaxNicknameBytes limits a nickname.
	MaxNicknameBytes = 256

	maxIDBytes     = 128
	maxAvatarBytes = 2048
)

// Candidate is an event as a source offers it. When Refusal is set, only ID,
// Kind and User are worth reading.
type Candidate struct {
	Event
	TimeSource TimeSource
	// MetricStated and TagsStated are false when the event left that out.
	MetricStated, TagsStated bool
	Refusal                  *fault.Error
}

// TimeSource says where a Candidate's time comes from.
type TimeSource uint8

// The sources of a time.
const (
	// Stated is the event's own occurredAt.
	Stated TimeSource = iota
	// Received is this instance's clock.
	Received
	// Delivered is when a queue took the message, which may be long ago.
	Delivered
)

// DecodeOwn validates one JSON event that a source inside the service made,
// whose id may start with OwnPrefix.
func DecodeOwn(raw []byte, now time.Time) Candidate {
	d := jx.DecodeBytes(raw)
	var f rawEvent
	if err := finish(d, f.read(d)); err != nil {
		return Candidate{Refusal: err}
	}
	return f.candidate(now, true)
}

// DecodeBatch validates a body that holds one event or an array of them. It
// fails only when the body is not JSON or holds more than MaxBatch.
func DecodeBatch(body []byte, now time.Time) ([]Candidate, error) {
	return decodeBatch(body, now, false)
}

// DecodeExported is DecodeBatch for events whose ids may start with OwnPrefix.
func DecodeExported(body []byte, now time.Time) ([]Candidate, error) {
	return decodeBatch(body, now, true)
}

func decodeBatch(body []byte, now time.Time, own bool) ([]Candidate, error) {
	d := jx.DecodeBytes(body)
	batch := make([]Candidate, 0, min(len(body)/80+1, MaxBatch))
	var f rawEvent
	next := func(d *jx.Decoder) error {
		if len(batch) == MaxBatch {
			return fault.New(fault.TooLarge, "too_many_events", fmt.Sprintf("a batch holds at most %d events", MaxBatch))
		}
		f = rawEvent{digested: f.digested}
		err := f.read(d)
		batch = append(batch, f.candidate(now, own))
		return err
	}
	read := next
	if d.Next() == jx.Array {
		read = func(d *jx.Decoder) error { return d.Arr(next) }
	}
	if err := finish(d, read(d)); err != nil {
		return nil, err
	}
	return batch, nil
}

// Split returns the JSON of each event in a body that DecodeBatch accepts.
func Split(body []byte) [][]byte {
	var parts [][]byte
	err := jx.DecodeBytes(body).Arr(func(d *jx.Decoder) error {
		raw, err := d.Raw()
		parts = append(parts, raw)
		return err
	})
	if err != nil {
		return [][]byte{body}
	}
	return parts
}

// finish turns a decoding error, or text after the first value, into a fault.
func finish(d *jx.Decoder, err error) *fault.Error {
	if err == nil && (d.Next() != jx.Invalid || !errors.Is(d.Skip(), io.EOF)) {
		err = errors.New("more follows the first value")
	}
	if err == nil {
		return nil
	}
	if known := fault.From(err); known != nil {
		return known
	}
	return fault.New(fault.Malformed, "invalid_json", "the body is not valid JSON: "+err.Error())
}

func (f *rawEvent) candidate(now time.Time, own bool) Candidate {
	e := Event{ID: f.name(fieldID, maxIDBytes), Kind: f.kind(), At: f.time(now)}
	switch e.Kind {
	case Referral:
		e.User, e.Other = f.member(fieldUser), f.member(fieldReferrer)
		e.Target = f.optionalName(fieldReplaces, maxIDBytes)
	case Score:
		f.score(&e)
	case Profile:
		e.User = f.member(fieldUser)
		e.Card = &Card{
			Nickname: f.text(fieldNickname, MaxNicknameBytes), Avatar: f.text(fieldAvatar, maxAvatarBytes),
			Province: f.optionalName(fieldProvince, MaxCodeBytes), City: f.optionalName(fieldCity, MaxCodeBytes),
		}
		f.check(fieldAvatar, CheckAvatar(e.Card.Avatar))
	case Friendship:
		f.friendship(&e)
	case Retraction:
		e.Target = f.name(fieldTarget, maxIDBytes)
	case Membership:
		f.membership(&e)
	case Group:
		f.group(&e)
	case Post:
		f.post(&e)
	case Market:
		f.market(&e)
	case Trade:
		f.trade(&e)
	case Settlement:
		f.settlement(&e)
	default:
		e.User = MemberID(f.values[fieldUser])
	}
	if e.Target == e.ID {
		f.refuse(fieldID, "an event cannot retract or replace itself")
	}
	if !own && strings.HasPrefix(e.ID, OwnPrefix) {
		f.refuse(fieldID, "the prefix "+OwnPrefix+" is reserved")
	}
	e.Digest = f.digest(&e)
	c := Candidate{Event: e, MetricStated: f.has(fieldMetric), TagsStated: f.has(fieldTags), Refusal: f.refusal}
	if !f.has(fieldOccurredAt) {
		c.TimeSource = Received
	}
	return c
}

func (f *rawEvent) kind() Kind {
	name := f.name(fieldType, 64)
	found, err := ParseKind(name)
	if err != nil {
		f.malformed("unknown_type", "type: "+err.Error())
		return 0
	}
	if stray := f.present &^ (commonFields | sentKinds[found].fields); stray != 0 {
		f.malformed("unknown_field", fieldNames[bits.TrailingZeros64(uint64(stray))]+": is not a field of a "+name+" event")
	}
	return found
}

func (f *rawEvent) time(now time.Time) Instant {
	if !f.has(fieldOccurredAt) {
		return InstantOf(now)
	}
	at, err := time.Parse(time.RFC3339, strings.ToUpper(f.text(fieldOccurredAt, 64)))
	switch {
	case err != nil:
		f.refuse(fieldOccurredAt, "must be an RFC 3339 time such as 2024-01-15T09:30:00Z")
	case at.After(now.Add(MaxAhead)):
		f.refuse(fieldOccurredAt, "is more than 10 minutes in the future")
	case at.Year() < FirstYear:
		f.refuse(fieldOccurredAt, fmt.Sprintf("is before the year %d", FirstYear))
	}
	return InstantOf(at)
}

func (f *rawEvent) score(e *Event) {
	e.User, e.Metric = f.member(fieldUser), Planting
	e.Target = f.optionalName(fieldReplaces, maxIDBytes)
	if f.has(fieldMetric) {
		e.Metric = f.text(fieldMetric, 64)
		f.check(fieldMetric, CheckMetric(e.Metric))
	}
	if !f.has(fieldAmount) {
		f.refuse(fieldAmount, "is required")
	}
	var err error
	e.Amount, err = ParseAmount(f.values[fieldAmount])
	f.check(fieldAmount, err)
	if f.has(fieldTags) {
		e.Tags = f.tags()
	}
	if f.has(fieldMetadata) {
		e.Data = f.metadata()
	}
	// A replacement that leaves its metric out is checked once its target is known.
	if f.refusal == nil && (e.Target == "" || f.has(fieldMetric)) {
		f.refusal = e.CheckPlanting()
	}
}

func (f *rawEvent) friendship(e *Event) {
	e.User, e.Other = f.member(fieldUser), f.member(fieldFriend)
	e.On = f.values[fieldLinked] != "false"
	if f.has(fieldLinked) && f.types[fieldLinked] != jx.Bool {
		f.refuse(fieldLinked, "must be true or false")
	}
	if e.User == e.Other {
		f.refuse(fieldFriend, "a member cannot be their own friend")
	}
}

// digest hashes which fields were sent and their parsed values, so that neither
// spelling nor a defaulted time changes it. It is stored, so it must not change.
func (f *rawEvent) digest(e *Event) uint64 {
	w := pack.Writer{Bytes: slices.Grow(f.digested[:0], 128)}
	w.Uint(uint64(f.present &^ (1 << fieldSequence)))
	sent := *e
	// A trade is the same one wherever another export lists it.
	if terms, isTrade := e.Body.(TradeTerms); isTrade && f.has(fieldSequence) {
		terms.Order.Sequence = 0
		sent.Body = terms
	}
	if !f.has(fieldOccurredAt) {
		sent.At = 0
	}
	sent.write(&w, 0)
	f.digested = w.Bytes
	return xxhash.Sum64(w.Bytes)
}
