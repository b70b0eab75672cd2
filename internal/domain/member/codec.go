package member

import (
	"iter"

	"leaderboard/internal/domain/pack"
)

// WriteEach encodes a list of members, each followed by what write adds. A
// member is written as a step from the one before, which compresses well.
func WriteEach[T comparable](w *pack.Writer, values iter.Seq2[Number, T], write func(Number, T)) {
	var previous Number
	for m, value := range values {
		w.Bool(true)
		w.Int(int64(m) - int64(previous))
		previous = m
		write(m, value)
		w.Pause()
	}
	w.Bool(false)
}

// ReadEach decodes what WriteEach wrote; read consumes one member's value.
func ReadEach(r *pack.Reader, read func(Number)) {
	var m Number
	for r.Bool() {
		m += Number(r.Int())
		read(m)
	}
}

// WriteColumn encodes a column of integers.
func WriteColumn[T ~int32 | ~int64 | ~uint8](w *pack.Writer, c *Column[T]) {
	WriteEach(w, c.All(), func(_ Number, value T) { w.Int(int64(value)) })
}

// ReadColumn decodes what WriteColumn wrote.
func ReadColumn[T ~int32 | ~int64 | ~uint8](r *pack.Reader, c *Column[T]) {
	ReadEach(r, func(m Number) { c.Set(m, T(r.Int())) })
}
