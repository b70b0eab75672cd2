// Package pack writes and reads the varint records that the log, checkpoints
// and stored rankings are made of.
package pack

import "errors"

// ErrDamaged reports bytes that are not what a Writer produced.
var ErrDamaged = errors.New("stored data is damaged")

// Writer accumulates values in Bytes.
type Writer struct {
	Bytes    []byte
	endFrame func()
}

// Uint appends v, as binary.AppendUvarint would. Appending in place writes no pointer,
// which is slow while the collector runs.
func (w *Writer) Uint(v uint64) {
	for ; v >= 0x80; v >>= 7 {
		w.Bytes = append(w.Bytes, byte(v)|0x80)
	}
	w.Bytes = append(w.Bytes, byte(v))
}

// Int appends v, as binary.AppendVarint would.
func (w *Writer) Int(v int64) { w.Uint(uint64(v<<1 ^ v>>63)) }

// Count appends the length of a list whose items each take a byte or more.
func (w *Writer) Count(n int) { w.Uint(uint64(n)) }

// Bool appends v.
func (w *Writer) Bool(v bool) {
	var bit uint64
	if v {
		bit = 1
	}
	w.Uint(bit)
}

// Text appends s.
func (w *Writer) Text(s string) {
	w.Count(len(s))
	w.Bytes = append(w.Bytes, s...)
}

// Reader takes values off its input. After a failure every read gives zero, so
// one check of Err at the end is enough.
type Reader struct {
	// text is read from at on. Cutting it instead would write a pointer for each value.
	text   string
	at     int
	frames [][]byte
	// buffer is reused to decompress each frame.
	buffer []byte
	failed bool
}

// NewReader reads from data. Texts that it returns share data's memory.
func NewReader(data string) *Reader { return &Reader{text: data} }

// Uint reads what Writer.Uint wrote.
func (r *Reader) Uint() uint64 {
	var v uint64
	for text, at, shift := r.text, r.at, uint(0); at < len(text) && shift < 64; at, shift = at+1, shift+7 {
		b := text[at]
		v |= uint64(b&0x7f) << shift
		if b < 0x80 {
			r.at = at + 1
			return v
		}
	}
	if r.advance() {
		return r.Uint()
	}
	r.Fail()
	return 0
}

// Int reads what Writer.Int wrote.
func (r *Reader) Int() int64 {
	v := r.Uint()
	return int64(v>>1) ^ -int64(v&1)
}

// Count reads a length. In the last frame, it cannot exceed the bytes that are left.
func (r *Reader) Count() int {
	n := r.Uint()
	if n > uint64(r.left()) && len(r.frames) == 0 {
		r.Fail()
		return 0
	}
	return int(n)
}

// Bool reads what Writer.Bool wrote.
func (r *Reader) Bool() bool { return r.Uint() != 0 }

// Text reads what Writer.Text wrote.
func (r *Reader) Text() string {
	n := r.Uint()
	if n > uint64(r.left()) {
		r.Fail()
		return ""
	}
	r.at += int(n)
	return r.text[r.at-int(n) : r.at]
}

// left counts the bytes that are left of this frame.
func (r *Reader) left() int { return len(r.text) - r.at }

// More reports whether any input is left.
func (r *Reader) More() bool {
	for r.left() == 0 && len(r.frames) > 0 {
		if !r.advance() {
			r.Fail()
		}
	}
	return r.left() > 0
}

// Fail marks the input as damaged.
func (r *Reader) Fail() { r.text, r.at, r.frames, r.failed = "", 0, nil, true }

// Err is ErrDamaged once a read has failed.
func (r *Reader) Err() error {
	if r.failed {
		return ErrDamaged
	}
	return nil
}
