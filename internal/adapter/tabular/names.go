package tabular

import (
	"errors"
	"fmt"
	"hash/maphash"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/go-faster/jx"
	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

// spellingMask is the part of a slot that tells a name's spellings apart.
const spellingMask = 1<<20 - 1

// name is a text that a board goes by: a member's id, a group's, a market, an
// outcome, or a tag's value.
type name struct {
	// of is "members", or says whose values text is among.
	of, text string
}

const members = "members"

// names appends those of an event.
func (v *values) names(found []name) []name {
	for f := range memberIDs.all {
		if v[f] != "" {
			found = append(found, name{members, v[f]})
		}
	}
	if v[groupKind] != "" {
		found = append(found, name{"kinds of group", v[groupKind]}, name{"groups of the kind " + v[groupKind], v[group]})
	}
	if v[market] != "" {
		found = append(found, name{"markets", v[market]})
	}
	if v[tradedOutcome] != "" {
		found = append(found, name{"outcomes of the market " + v[market], v[tradedOutcome]})
	}
	if v[tags] != "" {
		// The service refuses a tag that is not a text.
		_ = jx.DecodeStr(v[tags]).Obj(func(d *jx.Decoder, key string) error {
			text, err := d.Str()
			found = append(found, name{"tags", key}, name{"values of the tag " + key, text})
			return err
		})
	}
	return found
}

// plain is the same for names that a person would take for the same.
func (n name) plain() name { return name{n.of, plainSpelling(n.withoutFullStop())} }

// withoutFullStop drops a final one, except from a member's id.
func (n name) withoutFullStop() string {
	if n.of == members {
		return n.text
	}
	return strings.TrimSuffix(n.text, ".")
}

const (
	nameShards = 1 << 8
	// namesAtOnce is how many names a nameSet fetches the slots of together. In a large
	// set each is a cache miss, and those overlap.
	namesAtOnce = 256
)

// nameSet holds a file's names in 9 to 13 bytes each.
type nameSet struct {
	shards  [nameShards]slotTable
	seed    maphash.Seed
	members int
	// exact takes names as they are written.
	exact bool
	// queued holds the names that are yet to be added.
	queued []hashedName
	// plain is a buffer, reused for each name.
	plain []byte
}

// hashedName is a name on a line. Its spellings share the hash.
type hashedName struct {
	name
	line           int
	hash, spelling uint64
}

func (s *nameSet) queue(n name, line int) {
	s.plain = s.plain[:0]
	if s.exact {
		s.plain = append(s.plain, n.text...)
	} else {
		s.plain = appendPlainSpelling(s.plain, n.withoutFullStop())
	}
	spelling := uint64(1)
	if string(s.plain) != n.text {
		spelling = maphash.String(s.seed, n.text)&spellingMask | 2
	}
	s.plain = append(append(s.plain, 0), n.of...)
	s.queued = append(s.queued, hashedName{n, line, maphash.Bytes(s.seed, s.plain), spelling})
}

// addQueued returns the queued names that are probably other spellings of earlier ones.
func (s *nameSet) addQueued() (respelt []hashedName) {
	for i := range s.queued {
		s.shards[s.queued[i].hash%nameShards].prefetch(s.queued[i].hash)
	}
	for _, n := range s.queued {
		// The low bits choose the shard, and the slot keeps the spelling in their place.
		slot := s.shards[n.hash%nameShards].slot(n.hash, spellingMask)
		if *slot == 0 {
			*slot = n.hash&^spellingMask | n.spelling
			if n.of == members {
				s.members++
			}
		}
		if *slot&spellingMask != n.spelling {
			respelt = append(respelt, n)
		}
	}
	s.queued = s.queued[:0]
	return respelt
}

// plainSpelling drops what a reader does not tell apart: letter case, composed or
// decomposed accents, full width, runs of spaces and invisible characters.
func plainSpelling(text string) string {
	return string(appendPlainSpelling(make([]byte, 0, 32), text))
}

func appendPlainSpelling(to []byte, text string) []byte {
	start := len(to)
	for _, b := range []byte(text) {
		switch {
		case b >= utf8.RuneSelf || b <= ' ':
			return append(to[:start], foldUnicode(text)...)
		case 'A' <= b && b <= 'Z':
			b += 'a' - 'A'
		}
		to = append(to, b)
	}
	return to
}

func foldUnicode(text string) string {
	visible := strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Cf, r) {
			return -1
		}
		return r
	}, text)
	return strings.Join(strings.Fields(norm.NFKC.String(cases.Fold().String(visible))), " ")
}

// checkSpelling fails if a row up to line has a name under another spelling. It reads
// the file again, because a nameSet keeps only hashes.
func (c *converter) checkSpelling(n name, line int) error {
	var v values
	plain, reading := n.plain(), *c
	err := c.src.each(func(r *row) error {
		if r.line > line {
			return errStop
		}
		if !reading.givesEvent(r, &v) {
			return nil
		}
		for _, other := range v.names(nil) {
			if other != n && other.plain() == plain {
				return fmt.Errorf("%s and %s on line %d would be two %s%s; spell them alike, or keep both with --verbatim",
					quote(n.text), quote(other.text), r.line, n.of, hiddenDifference(n.text, other.text))
			}
		}
		return nil
	})
	if errors.Is(err, errStop) {
		return nil
	}
	return err
}

// hiddenDifference spells out two names that may look alike on a screen.
func hiddenDifference(a, b string) string {
	if strings.EqualFold(a, b) {
		return ""
	}
	return fmt.Sprintf(" (%+q and %+q)", a, b)
}
