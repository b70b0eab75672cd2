package fault

import (
	"errors"
	"net/url"
)

// WithoutURL drops the address that an HTTP client's error quotes, which may hold a key.
func WithoutURL(err error) error {
	if failed, ok := errors.AsType[*url.Error](err); ok {
		return failed.Err
	}
	return err
}
