package pack

import "github.com/klauspost/compress/zstd"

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

// InParts returns a long record as compressed frames, so that it is never whole
// in memory. A frame ends only where write calls Pause.
func InParts(write func(*Writer)) (parts [][]byte) {
	var w Writer
	w.endFrame = func() { parts, w.Bytes = append(parts, w.Compressed()), w.Bytes[:0] }
	write(&w)
	w.endFrame()
	return parts
}

// Pause marks a place between values where a long record may be cut.
func (w *Writer) Pause() {
	if len(w.Bytes) >= partSize && w.endFrame != nil {
		w.endFrame()
	}
}

// NewCompressedReader reads what Compressed or InParts returned, a frame at a time.
func NewCompressedReader(parts ...[]byte) *Reader { return &Reader{frames: parts} }

// advance moves on to the next frame, and reports whether there was a whole one.
func (r *Reader) advance() bool {
	if r.left() > 0 || len(r.frames) == 0 {
		return false
	}
	plain, err := decompressor.DecodeAll(r.frames[0], r.buffer[:0])
	r.text, r.at, r.frames, r.buffer = string(plain), 0, r.frames[1:], plain
	return err == nil
}
