package pack

import (
	"sync"

	"github.com/klauspost/compress/zstd"
)

// partSize is about how much of a long record is held uncompressed at a time.
const partSize = 1 << 20

// These options are valid, so neither constructor fails.
var (
	compressor, _   = zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithEncoderConcurrency(1), zstd.WithWindowSize(partSize))
	decompressor, _ = zstd.NewReader(nil)
)

// Compressed returns what w holds as a zstd frame, whose checksum makes damage
// show when it is read.
func (w *Writer) Compressed() []byte { return compressor.EncodeAll(w.Bytes, nil) }

// InParts returns a long record as frames, each compressed while write fills the
// next. A frame ends only where write calls Pause.
func InParts(write func(*Writer)) (parts [][]byte) {
	var compressing sync.WaitGroup
	var w, full Writer
	w.spill = func() {
		compressing.Wait()
		w.Bytes, full.Bytes = full.Bytes[:0], w.Bytes
		compressing.Go(func() { parts = append(parts, full.Compressed()) })
	}
	write(&w)
	w.spill()
	compressing.Wait()
	return parts
}

// Pause marks a place between values where a long record may be cut.
func (w *Writer) Pause() {
	if len(w.Bytes) >= partSize && w.spill != nil {
		w.spill()
	}
}

// NewCompressedReader reads what Compressed or InParts returned, a frame at a time.
func NewCompressedReader(parts ...[]byte) *Reader { return &Reader{later: parts} }

// advance moves on to the next frame, and reports whether there was a whole one.
func (r *Reader) advance() bool {
	if r.rest != "" || len(r.later) == 0 {
		return false
	}
	plain, err := decompressor.DecodeAll(r.later[0], nil)
	r.rest, r.later = string(plain), r.later[1:]
	return err == nil
}
