package event

import (
	"bytes"
	"errors"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/go-faster/jx"

	"leaderboard/internal/domain/fault"
)

// field is one of the names that an event may have in JSON. The numbers are part
// of stored digests, so a new one goes at the end.
type field uint8

const (
	fieldID field = iota
	fieldType
	fieldUser
	fieldAmount
	fieldOccurredAt
	fieldMetric
	fieldReferrer
	fieldReplaces
	fieldNickname
	fieldAvatar
	fieldProvince
	fieldCity
	fieldFriend
	fieldLinked
	fieldTarget
	fieldTags
	fieldMetadata
	fieldKind
	fieldGroup
	fieldName
	fieldText
	fieldURL
	fieldMarket
	fieldOutcome
	fieldSide
	fieldQuantity
	fieldCash
	fieldChainID
	fieldBlockNumber
	fieldLogIndex
	fieldTitle
	fieldOutcomes
	fieldStatus
	fieldPayouts
	fieldSequence
	fieldCount
)

var fieldNames = [fieldCount]string{
	"id", "type", "userId", "amount", "occurredAt", "metric", "referrerId", "replaces",
	"nickname", "avatar", "provinceCode", "cityCode", "friendId", "linked", "targetId",
	"tags", "metadata", "kind", "group", "name", "text", "url",
	"market", "outcome", "side", "quantity", "cash", "chainId", "blockNumber", "logIndex", "title", "outcomes", "status", "payouts",
	"sequence",
}

type fieldSet uint64

const commonFields fieldSet = 1<<fieldID | 1<<fieldType | 1<<fieldOccurredAt

// rawEvent holds the fields of an event's JSON object as text, and the first
// reason to refuse it. A null counts as absent.
type rawEvent struct {
	values  [fieldCount]string
	types   [fieldCount]jx.Type
	present fieldSet
	refusal *fault.Error
	// digested is a buffer that a batch's events share.
	digested []byte
}

func (f *rawEvent) refuse(name field, cause string) {
	if f.refusal == nil {
		f.refusal = fault.Invalid(fieldNames[name], cause)
	}
}

// malformed is refuse for a fault that has a code of its own.
func (f *rawEvent) malformed(code, message string) {
	if f.refusal == nil {
		f.refusal = fault.New(fault.Malformed, code, message)
	}
}

func (f *rawEvent) check(name field, err error) {
	if err != nil {
		f.refuse(name, err.Error())
	}
}

func (f *rawEvent) has(name field) bool { return f.present&(1<<name) != 0 }

// read consumes one JSON value. Only broken syntax is an error.
func (f *rawEvent) read(d *jx.Decoder) error {
	if d.Next() != jx.Object {
		f.malformed("invalid_event", "an event must be a JSON object")
		return d.Skip()
	}
	return d.ObjBytes(func(d *jx.Decoder, key []byte) error {
		for name := range fieldCount {
			if fieldNames[name] == string(key) {
				return f.readValue(d, name)
			}
		}
		f.malformed("unknown_field", quoted(string(key))+": is not a field of any event")
		return d.Skip()
	})
}

func (f *rawEvent) readValue(d *jx.Decoder, name field) error {
	if f.has(name) {
		f.refuse(name, "is given twice")
	}
	f.types[name] = d.Next()
	raw, err := d.Raw()
	switch {
	case err != nil || f.types[name] == jx.Null:
		return err
	case f.types[name] != jx.String:
		f.values[name] = string(raw)
	case bytes.IndexByte(raw, '\\') < 0:
		f.values[name] = string(raw[1 : len(raw)-1])
	default:
		f.values[name], err = jx.DecodeBytes(raw).Str()
		// Half a surrogate pair decodes as U+FFFD, which would make two ids one.
		// A nickname cut short in the middle of an emoji may keep it.
		if lower := strings.ToLower(string(raw)); name != fieldNickname && name != fieldName &&
			strings.Count(f.values[name], "\uFFFD") > strings.Count(lower, "\uFFFD")+strings.Count(lower, `\ufffd`) {
			f.refuse(name, "has half of a surrogate pair")
		}
	}
	f.present |= 1 << name
	return err
}

// text returns an optional string.
func (f *rawEvent) text(name field, limit int) string {
	if f.has(name) && f.types[name] != jx.String {
		f.refuse(name, "must be a string")
	}
	f.check(name, CheckText(f.values[name], limit))
	return f.values[name]
}

// name returns a required identifier, which may be written as an integer.
func (f *rawEvent) name(name field, limit int) string {
	if !f.has(name) {
		f.refuse(name, "is required")
	}
	f.check(name, checkIdentifier(f.types[name], f.values[name], limit))
	return f.values[name]
}

// optionalName takes an empty string as absent.
func (f *rawEvent) optionalName(name field, limit int) string {
	if f.values[name] == "" {
		return ""
	}
	return f.name(name, limit)
}

// object returns the JSON of a field that must be an object whose content is limited
// to some bytes. It refuses, unread, one that no spacing or escaping can account for.
func (f *rawEvent) object(name field, limit int) string {
	const spelling = 16
	switch {
	case f.types[name] != jx.Object:
		f.refuse(name, "must be a JSON object")
	case len(f.values[name]) > limit*spelling:
		f.refuse(name, "is longer than "+strconv.Itoa(limit)+" bytes")
	case !utf8.ValidString(f.values[name]):
		f.refuse(name, "is not valid UTF-8")
	default:
		return f.values[name]
	}
	return "{}"
}

// texts returns an optional text, or texts by language.
func (f *rawEvent) texts(name field, limit int) (t Texts) {
	switch {
	case f.types[name] == jx.String:
		t = TextForAll(f.text(name, limit))
	case f.has(name):
		f.check(name, t.UnmarshalJSON([]byte(f.object(name, maxLanguages*limit))))
		f.check(name, t.Check(limit))
	}
	return t
}

// tags takes a value that is an integer as its digits, and a null as absent.
func (f *rawEvent) tags() Tags {
	byName := map[string]string{}
	err := jx.DecodeStr(f.object(fieldTags, MaxTags*(MaxTagNameBytes+MaxTagValueBytes))).Obj(func(d *jx.Decoder, name string) error {
		var value rawEvent
		if err := value.readValue(d, fieldTags); err != nil || !value.has(fieldTags) {
			return err
		}
		if value.refusal != nil && f.refusal == nil {
			f.refusal = value.refusal
		}
		if err := checkIdentifier(value.types[fieldTags], value.values[fieldTags], MaxTagValueBytes); err != nil {
			f.refuse(fieldTags, "the value of "+quoted(name)+" "+err.Error())
		}
		if byName[name] != "" {
			f.refuse(fieldTags, quoted(name)+" is given twice")
		}
		byName[name] = value.values[fieldTags]
		return nil
	})
	f.check(fieldTags, err)
	tags, err := NewTags(byName)
	f.check(fieldTags, err)
	return tags
}

func (f *rawEvent) member(name field) MemberID { return MemberID(f.name(name, 64)) }

func checkIdentifier(kind jx.Type, text string, limit int) error {
	if kind != jx.String && (kind != jx.Number || !isDigits(strings.TrimPrefix(text, "-"))) {
		return errors.New("must be a string or an integer")
	}
	return CheckName(text, limit)
}

// UnmarshalJSON reads a string, or an integer as its digits.
func (m *MemberID) UnmarshalJSON(raw []byte) error {
	var f rawEvent
	if err := f.readValue(jx.DecodeBytes(raw), fieldUser); err != nil {
		return err
	}
	*m = MemberID(f.values[fieldUser])
	if f.refusal != nil {
		return f.refusal
	}
	return checkIdentifier(f.types[fieldUser], string(*m), 64)
}

// quoted shows a sender's text in a message, cut to a readable length.
func quoted(text string) string { return strconv.Quote(text[:min(len(text), 64)]) }
