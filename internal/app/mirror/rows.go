package mirror

import (
	"encoding/binary"

	"leaderboard/internal/domain/event"
	"leaderboard/internal/domain/pack"
	"leaderboard/internal/domain/ranking"
)

// A key is the score, the time that breaks a tie, and the id, in bytes that sort
// as the ranking does. Redis's own scores are floats, and would round.
const scoreBytes, idOffset = 8, 16

func sortableBytes(out []byte, n int64) []byte {
	return binary.BigEndian.AppendUint64(out, uint64(n)^1<<63)
}

func scoreKey(o ranking.Ordering, score event.Amount) string {
	return string(sortableBytes(nil, int64(o.Sortable(score))))
}

func entryKey(o ranking.Ordering, id event.MemberID, f ranking.Figures) string {
	return string(append(sortableBytes([]byte(scoreKey(o, f.Score)), int64(f.At)), id...))
}

func scoreIn(o ranking.Ordering, key string) event.Amount {
	return o.Sortable(event.Amount(binary.BigEndian.Uint64([]byte(key[:scoreBytes])) ^ 1<<63))
}

// details is what a board's row set says of a member. Qualified means ranked.
type details struct {
	ranking.Figures
	likes int
}

func (d details) encode() string {
	if d == (details{}) {
		return ""
	}
	var w pack.Writer
	for _, n := range [...]int64{int64(d.Score), int64(d.Total), int64(d.Largest), int64(d.At), int64(d.likes)} {
		w.Int(n)
	}
	w.Bool(d.Qualified)
	return string(w.Bytes)
}

func decodeDetails(encoded string) (d details) {
	r := pack.NewReader(encoded)
	d.Score, d.Total, d.Largest, d.At = event.Amount(r.Int()), event.Amount(r.Int()), event.Amount(r.Int()), event.Instant(r.Int())
	d.likes, d.Qualified = int(r.Int()), r.Bool()
	return d
}

func encodeCard(card event.Card) string {
	if card.Nickname == "" && card.Avatar == "" {
		return ""
	}
	var w pack.Writer
	card.Write(&w)
	return string(w.Bytes)
}

func decodeCard(encoded string) event.Card { return event.ReadCard(pack.NewReader(encoded)) }
