package tabular

import (
	"slices"

	"github.com/go-faster/jx"

	"leaderboard/internal/domain/event"
)

// encode writes an event as a JSON object.
func encode(w *jx.Writer, v *values) []byte {
	w.Buf = w.Buf[:0]
	before := byte('{')
	for f := range fieldCount {
		if v[f] == "" {
			continue
		}
		w.Buf = append(append(append(w.Buf, before, '"'), fieldNames[f]...), '"', ':')
		before = ','
		switch {
		case v[f] == null:
			w.Null()
		case rawFields.has(f):
			w.RawStr(v[f])
		default:
			w.Str(v[f])
		}
	}
	w.ObjEnd()
	return w.Buf
}

func encodeRetraction(w *jx.Writer, target string) []byte {
	return encode(w, &values{id: retractionID(target), kind: event.Retraction.String(), targetID: target})
}

// withID returns a row's event under another id. It relies on encode writing the id first.
func withID(row sentRow, newID string) []byte {
	var w jx.Writer
	rest := row.object[len(encode(&w, &values{id: row.id}))-len("}"):]
	start := encode(&w, &values{id: newID})
	return slices.Concat(start[:len(start)-len("}")], rest)
}
