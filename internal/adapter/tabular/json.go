package tabular

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/go-faster/jx"
)

// keyReach is how many objects are read for keys before a layout is accepted,
// and how many distinct keys are remembered.
const keyReach = 1000

// objects reads each JSON value of a file, with the line that it starts on.
type objects func(visit func(raw []byte, line int, offset int64) error) error

func openJSON(t *text, _ *Options, p *plan) (*source, error) {
	read := t.jsonDocument
	if t.isJSONLines() {
		read = t.jsonLines
	}
	l, err := bindKeys(read, p)
	if err != nil {
		return nil, err
	}
	each := func(visit func(*row) error) error {
		sorter := keySorter{plan: p, known: map[string]fieldSet{}}
		var r row
		return read(func(raw []byte, line int, offset int64) error {
			r = row{line: line, offset: offset}
			r.flaw = sorter.fill(&r, raw)
			return visit(&r)
		})
	}
	return &source{each: each, layout: l, dialect: jsonValues}, nil
}

// isJSONLines looks for a whole object on the first line or, should that one be
// damaged, for another object at the margin of the second.
func (t *text) isJSONLines() (is bool) {
	first := true
	_ = t.lines().each(func(line []byte) error { // A fault shows again when the file is read.
		if !first {
			is = line[0] == '{'
			return errEnough
		}
		if first = false; bytes.TrimSpace(line)[0] != '{' {
			return errEnough
		}
		if is = jx.Valid(line); is {
			return errEnough
		}
		return nil
	})
	return is
}

func (t *text) jsonLines(visit func([]byte, int, int64) error) error {
	lines := t.lines()
	return lines.each(func(line []byte) error { return visit(line, lines.number, lines.offset()) })
}

// jsonDocument streams an array of objects, or objects one after another.
func (t *text) jsonDocument(visit func([]byte, int, int64) error) error {
	in := t.open()
	// uncounted holds what the decoder has taken beyond the last value.
	var uncounted bytes.Buffer
	decoder := json.NewDecoder(io.TeeReader(in, &uncounted))
	line, counted := 1, int64(0)
	inArray := decoder.More() && bytes.HasPrefix(bytes.TrimSpace(uncounted.Bytes()), []byte("["))
	if inArray {
		_, _ = decoder.Token() // The bracket just seen.
	}
	var raw json.RawMessage
	for decoder.More() {
		if err := decoder.Decode(&raw); err != nil {
			return fmt.Errorf("the JSON breaks in the value after line %d: %w", line, err)
		}
		end := decoder.InputOffset()
		line, counted = line+countLineEnds(uncounted.Next(int(end-counted))), end
		if err := visit(raw, line-countLineEnds(raw), in.offset()); err != nil {
			return err
		}
	}
	if inArray {
		if _, err := decoder.Token(); err != nil {
			return fmt.Errorf("the JSON array is not closed after line %d; the file may be cut short", line)
		}
	}
	if _, err := decoder.Token(); !errors.Is(err, io.EOF) {
		return fmt.Errorf("something other than an object follows line %d", line)
	}
	return nil
}

func countLineEnds(data []byte) int {
	return max(bytes.Count(data, []byte("\n")), bytes.Count(data, []byte("\r")))
}

// bindKeys takes the keys of the first objects for a header. Objects may leave
// keys out, so it reads on while one that is needed has not been seen.
func bindKeys(read objects, p *plan) (*layout, error) {
	var keys []string
	seen, count := map[string]bool{}, 0
	err := read(func(raw []byte, _ int, _ int64) error {
		// A damaged object is refused when its turn comes.
		_ = jx.DecodeBytes(raw).Obj(func(d *jx.Decoder, key string) error {
			if name := fold(key); !seen[name] && len(keys) < keyReach {
				seen[name], keys = true, append(keys, key)
			}
			return d.Skip()
		})
		if count++; count%keyReach == 0 {
			if _, err := p.bind(keys); err == nil {
				return errEnough
			}
		}
		return nil
	})
	if err != nil && !errors.Is(err, errEnough) {
		return nil, err
	}
	if count == 0 {
		return &layout{}, nil
	}
	return p.bind(keys)
}

// keySorter puts an object's values into fields.
type keySorter struct {
	plan    *plan
	known   map[string]fieldSet
	decoder jx.Decoder
}

func (s *keySorter) fill(r *row, raw []byte) error {
	d := &s.decoder
	d.ResetBytes(raw)
	if d.Next() != jx.Object {
		return errors.New("is not a JSON object")
	}
	var flaw error
	var filled fieldSet
	err := d.ObjBytes(func(d *jx.Decoder, key []byte) error {
		fed := s.feeds(key)
		if fed == 0 {
			return d.Skip()
		}
		form := d.Next()
		value, err := scalar(d)
		for f := range fed.all {
			switch {
			case filled.has(f):
				flaw = fmt.Errorf("%s: is given twice", f)
			case form == jx.Array || form == jx.Object:
				flaw = fmt.Errorf("%s: must be a single value, not an %s", f, form)
			case identifiers.has(f) && (form == jx.Bool || form == jx.Number && strings.ContainsAny(value, ".eE")):
				flaw = fmt.Errorf("%s: %s must be a string or an integer", f, value)
			}
			r.values[f], filled = value, filled|setOf(f)
		}
		if form == jx.Number {
			r.numbers |= fed
		}
		return err
	})
	if err != nil || !errors.Is(d.Skip(), io.EOF) {
		return errors.New("is not one valid JSON object")
	}
	return flaw
}

func (s *keySorter) feeds(key []byte) fieldSet {
	fed, known := s.known[string(key)]
	if !known {
		if fed = s.plan.feeds(string(key)); len(s.known) < keyReach {
			s.known[string(key)] = fed
		}
	}
	return fed
}

func scalar(d *jx.Decoder) (string, error) {
	if d.Next() == jx.String {
		return d.Str()
	}
	if d.Next() == jx.Null {
		return "", d.Null()
	}
	raw, err := d.Raw()
	return string(bytes.TrimSpace(raw)), err
}
