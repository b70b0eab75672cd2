package event

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"strings"
	"unicode"
	"unicode/utf8"
)

// CheckName accepts 1 to limit bytes of UTF-8 without control characters.
func CheckName(text string, limit int) error {
	switch {
	case text == "":
		return errors.New("must not be empty")
	case strings.ContainsFunc(text, unicode.IsControl):
		return errors.New("must not contain control characters")
	}
	return CheckText(text, limit)
}

// CheckText accepts up to limit bytes of UTF-8 without NUL.
func CheckText(text string, limit int) error {
	switch {
	case len(text) > limit:
		return fmt.Errorf("is longer than %d bytes", limit)
	case !utf8.ValidString(text):
		return errors.New("is not valid UTF-8")
	case strings.Contains(text, "\x00"):
		return errors.New("must not contain NUL")
	}
	return nil
}

// CheckMetric accepts a metric's name.
func CheckMetric(name string) error { return CheckName(name, 64) }

// CheckAvatar accepts nothing, or an http(s) URL.
func CheckAvatar(avatar string) error {
	if avatar == "" {
		return nil
	}
	_, err := ParseWebURL(avatar)
	return cmp.Or(err, CheckText(avatar, maxAvatarBytes))
}

// ParseWebURL accepts an http(s) URL. Its error does not repeat the address,
// which may hold a password or a key.
func ParseWebURL(address string) (*url.URL, error) {
	u, err := url.Parse(address)
	if err != nil || u.Hostname() == "" || u.Scheme != "http" && u.Scheme != "https" {
		return nil, errors.New("must be an http or https URL")
	}
	return u, nil
}
