package httpapi

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"

	"leaderboard/internal/domain/fault"
)

// object is a JSON body, taken apart field by field so that each complaint can
// name its field. It keeps the first.
type object struct {
	fields map[string]json.RawMessage
	wrong  error
}

func (c *call) object() *object {
	body, err := c.read(maxObjectBody)
	if err != nil {
		return &object{wrong: err}
	}
	return parseObject(body)
}

func parseObject(body []byte) *object {
	o := &object{}
	if json.Unmarshal(body, &o.fields) != nil || o.fields == nil {
		o.wrong = fault.New(fault.Malformed, "invalid_json", "the body must be a JSON object")
	}
	return o
}

func (o *object) refuse(name, cause string) {
	if o.wrong == nil {
		o.wrong = fault.Invalid(name, cause)
	}
}

func (o *object) has(name string) bool {
	raw, sent := o.fields[name]
	return sent && string(raw) != "null"
}

// optional reads a field if it was sent and is not null, and reports whether it was.
func optional[T any](o *object, name string, into *T) bool {
	raw, sent := o.fields[name], o.has(name)
	delete(o.fields, name)
	if !sent {
		return false
	}
	var value T
	err := json.Unmarshal(raw, &value)
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		o.refuse(name, "cannot be the "+mismatch.Value+" given; see /swagger/ for its type")
	} else if err != nil {
		o.refuse(name, err.Error())
	}
	*into = value
	return true
}

func required[T any](o *object, name string, into *T) {
	if !optional(o, name, into) {
		o.refuse(name, "is required")
	}
}

// clearable is optional for a text that null empties.
func clearable(o *object, name string, into *string) {
	if _, sent := o.fields[name]; sent && !optional(o, name, into) {
		*into = ""
	}
}

// ignore passes over fields that replies have and requests cannot set, so that
// a reply can be edited and sent back.
func (o *object) ignore(names ...string) {
	for _, name := range names {
		delete(o.fields, name)
	}
}

// end returns the first complaint, or one about a field that nothing read.
func (o *object) end() error {
	if o.wrong == nil && len(o.fields) > 0 {
		return fault.New(fault.Malformed, "unknown_field", fmt.Sprintf("%.64q: is not a field of this request", slices.Sorted(maps.Keys(o.fields))[0]))
	}
	return o.wrong
}
