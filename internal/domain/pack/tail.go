package pack

import (
	"bytes"
	"encoding/binary"
	"slices"
)

// Each marker begins a zstd frame of four bytes that decoders skip. Those hold the length
// of what follows: a record's head, or one of its parts.
var (
	tailMarker = []byte{0x50, 0x2a, 0x4d, 0x18, 4, 0, 0, 0}
	partMarker = []byte{0x51, 0x2a, 0x4d, 0x18, 4, 0, 0, 0}
)

func mark(marker []byte, length int) []byte {
	return binary.LittleEndian.AppendUint32(slices.Clip(marker), uint32(length))
}

// cutMarked splits off what a marker at the start of data gives the length of, or else all of it.
func cutMarked(data, marker []byte) (marked, rest []byte) {
	rest, isMarked := bytes.CutPrefix(data, marker)
	if !isMarked || len(rest) < 4 {
		return data, nil
	}
	length, rest := binary.LittleEndian.Uint32(rest), rest[4:]
	if int64(length) > int64(len(rest)) {
		return data, nil
	}
	return rest[:length], rest[length:]
}

// WithTail joins a record from what InParts returned for its head and for the end of its
// tail. kept, which CutTail returned, goes between them. They read as one, a part at a time,
// and CutTail finds the head without decompressing any.
func WithTail(head [][]byte, kept []byte, tail [][]byte) []byte {
	marked := func(parts [][]byte) (pieces [][]byte, length int) {
		for _, part := range parts {
			marker := mark(partMarker, len(part))
			pieces, length = append(pieces, marker, part), length+len(marker)+len(part)
		}
		return pieces, length
	}
	head, length := marked(head)
	tail, _ = marked(tail)
	return slices.Concat(slices.Concat([][]byte{mark(tailMarker, length)}, head, [][]byte{kept}, tail)...)
}

// CutTail undoes WithTail. Any other data is all head.
func CutTail(data []byte) (head, tail []byte) { return cutMarked(data, tailMarker) }

// NewJoinedReader reads what WithTail, CutTail or Compressed returned.
func NewJoinedReader(data []byte) *Reader {
	var parts [][]byte
	head, tail := CutTail(data)
	for _, rest := range [...][]byte{head, tail} {
		for len(rest) > 0 {
			var part []byte
			part, rest = cutMarked(rest, partMarker)
			parts = append(parts, part)
		}
	}
	return NewCompressedReader(parts...)
}
