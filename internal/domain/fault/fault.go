// Package fault is the one error type that callers of the service are meant to
// see. Any other error is the service's own failure.
package fault

import "errors"

// Kind says whose move it is; adapters turn it into a status.
type Kind uint8

// The kinds of fault.
const (
	Malformed Kind = iota + 1
	Unauthenticated
	Forbidden
	NotFound
	Conflict
	TooLarge
	WrongMethod
	Misdirected
	Busy
	Unavailable
)

// Error carries a stable Code for programs and a Message for people.
type Error struct {
	Kind    Kind
	Code    string
	Message string
}

func (e *Error) Error() string { return e.Message }

// New returns a fault of any kind.
func New(kind Kind, code, message string) *Error {
	return &Error{Kind: kind, Code: code, Message: message}
}

// Invalid names a field and why its value is refused.
func Invalid(field, cause string) *Error {
	return New(Malformed, "invalid_field", field+": "+cause)
}

// From returns the fault in err's chain, or nil.
func From(err error) *Error {
	found, _ := errors.AsType[*Error](err)
	return found
}

// Within puts the path of an object before the field of it that a fault names.
func Within(path string, err error) error {
	if inner := From(err); inner != nil {
		return New(inner.Kind, inner.Code, path+"."+inner.Message)
	}
	return err
}
