package mirror

import (
	"encoding/binary"

	"leaderboard/internal/app/query"
	"leaderboard/internal/domain/board"
	"leaderboard/internal/domain/event"
	"leaderboard/internal/domain/pack"
	"leaderboard/internal/domain/ranking"
	"leaderboard/internal/domain/ranking/index"
	"leaderboard/internal/domain/ranking/score"
)

// A key is the score, any further columns, under earliest ties the time, and the id, in
// bytes that sort as the ranking does.
const scoreBytes, timeBytes = 8, 8

// markIn returns the start of a key, which those who tie have in common.
func (b *published) markIn(key string) string {
	return key[:scoreBytes+score.BytesOf(b.Heading.Layout.ThenBy)]
}

func (b *published) idIn(key string) event.MemberID {
	rest := key[len(b.markIn(key)):]
	if b.Ordering.Ties == board.Earliest {
		rest = rest[timeBytes:]
	}
	return event.MemberID(rest)
}

func sortableBytes(out []byte, n int64) []byte {
	return binary.BigEndian.AppendUint64(out, uint64(n)^1<<63)
}

func scoreKey(o index.Ordering, amount event.Amount) string {
	return string(sortableBytes(nil, int64(o.Sortable(amount))))
}

func entryKey(o index.Ordering, e *ranking.Entry) string {
	key := append(sortableBytes(make([]byte, 0, 64), int64(o.Sortable(e.Score))), e.ThenBy...)
	if o.Ties == board.Earliest {
		key = sortableBytes(key, int64(e.At))
	}
	return string(append(key, e.UserID...))
}

func scoreIn(o index.Ordering, key string) event.Amount {
	return o.Sortable(event.Amount(binary.BigEndian.Uint64([]byte(key[:scoreBytes])) ^ 1<<63))
}

// encodeDetails packs what a board's row says of a member: their figures, in which
// Qualified means ranked, their likes, and any metadata.
func encodeDetails(e *ranking.Entry) string {
	if e.Figures == (score.Figures{}) && e.Likes == 0 {
		return ""
	}
	var w pack.Writer
	e.Write(&w)
	w.Int(int64(e.Likes))
	if e.Metadata != "" {
		w.Text(e.Metadata)
	}
	return string(w.Bytes)
}

// decodeDetails gives e all that a row says of an entrant.
func (b *published) decodeDetails(e *ranking.Entry, id event.MemberID, details string) {
	r := pack.NewReader(details)
	e.UserID, e.NotMember = id, !b.Heading.Layout.RanksMembers()
	e.Figures, e.Likes, e.Metadata = score.ReadFigures(r), int(r.Int()), r.Text()
}

// joinOrderedRow keeps a row's key with it, so that a publisher can find where it was in the order.
func joinOrderedRow(key, details string) string {
	if key == "" && details == "" {
		return ""
	}
	w := pack.Writer{Bytes: make([]byte, 0, 2+len(key)+len(details))}
	w.Text(key)
	return string(append(w.Bytes, details...))
}

func splitOrderedRow(value string) (key, details string) {
	length, size := binary.Uvarint([]byte(value[:min(len(value), binary.MaxVarintLen16)]))
	end := min(len(value), size+int(length))
	return value[size:end], value[end:]
}

func decodeCard(encoded string) event.Card { return event.ReadCard(pack.NewReader(encoded)) }

func decodeGroup(encoded string) event.GroupCard {
	r := pack.NewReader(encoded)
	return event.GroupCard{Name: event.Texts(r.Text()), Avatar: r.Text()}
}

func encodeGroup(group event.GroupCard) string {
	var w pack.Writer
	w.Text(string(group.Name))
	w.Text(group.Avatar)
	return string(w.Bytes)
}

func encodePlacement(p query.Placement) string {
	if p == (query.Placement{}) {
		return ""
	}
	var w pack.Writer
	w.Text(p.Key)
	w.Text(p.Group)
	w.Text(p.Tier)
	w.Int(int64(p.Likes))
	return string(w.Bytes)
}

func decodePlacement(details string) query.Placement {
	r := pack.NewReader(details)
	return query.Placement{Key: r.Text(), Group: r.Text(), Tier: r.Text(), Likes: int(r.Int())}
}

func encodeCard(card event.Card) string {
	if card.Nickname == "" && card.Avatar == "" {
		return ""
	}
	var w pack.Writer
	card.Write(&w)
	return string(w.Bytes)
}
