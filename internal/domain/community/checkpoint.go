package community

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"

	"leaderboard/internal/domain/board"
	"leaderboard/internal/domain/event"
	"leaderboard/internal/domain/member"
	"leaderboard/internal/domain/pack"
	"leaderboard/internal/domain/ranking"
)

// checkpointFormat changes with the layout below or with any formula. A
// checkpoint in another format is discarded and the log replayed.
const checkpointFormat = 3

// Live is a ranking that is kept up to date, and the board it ranks.
type Live struct {
	Board *board.Board
	*ranking.LeaderboardRanking
}

// Checkpoint encodes s and its live rankings, in compressed parts. The result
// grows with the number of members, not with the length of the log.
func (s *State) Checkpoint(live []Live) ([][]byte, error) {
	boards, err := json.Marshal(s.listed)
	if err != nil {
		return nil, fmt.Errorf("encode boards: %w", err)
	}
	return pack.InParts(func(w *pack.Writer) { s.write(w, boards, live) }), nil
}

func (s *State) write(w *pack.Writer, boards []byte, live []Live) {
	w.Uint(checkpointFormat)
	for _, field := range s.positions() {
		w.Int(int64(*field))
	}
	w.Text(string(boards))
	s.Members.Write(w)
	s.Tree.Write(w)
	s.Profiles.Write(w)
	s.Friends.Write(w)
	for _, flags := range s.flags() {
		member.WriteEach(w, flags.All(), func(member.Number, bool) {})
	}
	s.volumes.write(w)
	s.receipts.write(w)
	s.Likes.write(w)
	s.Activity.write(w)
	w.Count(len(live))
	for _, l := range live {
		l.write(w)
	}
}

// Restore reads what Checkpoint wrote. The rankings are not yet ranked.
func Restore(parts [][]byte) (*State, []Live, error) {
	s, r := New(), pack.NewCompressedReader(parts...)
	if r.Uint() != checkpointFormat {
		return nil, nil, cmp.Or(r.Err(), errors.New("the checkpoint is in another release's format"))
	}
	for _, field := range s.positions() {
		*field = event.Position(r.Int())
	}
	if err := json.Unmarshal([]byte(r.Text()), &s.listed); err != nil {
		return nil, nil, fmt.Errorf("decode boards: %w", err)
	}
	for _, b := range s.listed {
		if err := b.Restore(); err != nil {
			return nil, nil, err
		}
		s.boards[b.Slug] = b
	}
	s.Members.Read(r)
	s.Tree.Read(r)
	s.Profiles.Read(r)
	s.Friends.Read(r)
	for _, flags := range s.flags() {
		member.ReadEach(r, func(m member.Number) { flags.Set(m, true) })
	}
	s.volumes.read(r)
	s.receipts.read(r)
	s.Likes.read(r)
	s.Activity.read(r)
	live := make([]Live, r.Count())
	for i := range live {
		live[i] = s.readLive(r)
	}
	return s, live, r.Err()
}

func (s *State) positions() []*event.Position {
	return []*event.Position{&s.Position, &s.TablesChanged, &s.RebuildAsked, &s.Activity.Moderated}
}

func (s *State) flags() []*member.Column[bool] { return []*member.Column[bool]{&s.Hidden, &s.Erased} }

func (l Live) write(w *pack.Writer) {
	w.Text(string(l.Board.Slug))
	w.Int(int64(l.Period.Opens))
	var previous ranking.Score
	l.Summary(func(s ranking.Score) {
		w.Int(int64(s.Count))
		w.Int(int64(s.Member) - int64(previous.Member))
		w.Int(int64(s.At - previous.At))
		w.Int(int64(s.Amount))
		w.Int(int64(s.Largest))
		w.Text(s.EventID)
		w.Pause()
		previous = s
	})
	w.Int(0)
}

func (s *State) readLive(r *pack.Reader) Live {
	b := s.Board(board.Slug(r.Text()))
	if b == nil {
		r.Fail()
		return Live{}
	}
	l := Live{b, ranking.New(b, b.PeriodAt(event.Instant(r.Int())), s.Roster())}
	var score ranking.Score
	for score.Count = int32(r.Int()); score.Count != 0; score.Count = int32(r.Int()) {
		score.Member += member.Number(r.Int())
		score.At += event.Instant(r.Int())
		score.Amount, score.Largest, score.EventID = event.Amount(r.Int()), event.Amount(r.Int()), r.Text()
		l.Add(score)
	}
	return l
}

func (l *Likes) write(w *pack.Writer) {
	for key, p := range l.periods {
		for m, likes := range p.received {
			w.Bool(true)
			w.Text(string(key.board))
			w.Text(key.period)
			w.Uint(uint64(m))
			w.Count(len(likes))
			for _, like := range likes {
				w.Uint(uint64(like.By))
				w.Int(int64(like.At))
			}
			w.Pause()
		}
	}
	w.Bool(false)
}

func (l *Likes) read(r *pack.Reader) {
	for r.Bool() {
		slug, period, m := board.Slug(r.Text()), r.Text(), member.Number(r.Uint())
		for range r.Count() {
			l.set(slug, period, m, Like{member.Number(r.Uint()), event.Instant(r.Int())}, true)
		}
	}
}

func (a *Activity) write(w *pack.Writer) {
	w.Count(len(a.feeds))
	for feed, slots := range a.feeds {
		w.Text(feed)
		w.Count(len(slots))
		for s, stretch := range slots {
			for _, n := range [...]int64{int64(s), int64(stretch.First), int64(stretch.Last), int64(stretch.Scores)} {
				w.Int(n)
			}
		}
	}
	member.WriteColumn(w, &a.teamSince)
	w.Count(len(a.moves))
	for _, move := range a.moves {
		w.Int(int64(move.since))
		w.Int(int64(move.position))
	}
}

func (a *Activity) read(r *pack.Reader) {
	for range r.Count() {
		slots := a.slots(r.Text())
		for range r.Count() {
			s := slot(r.Int())
			slots[s] = Stretch{event.Position(r.Int()), event.Position(r.Int()), int(r.Int())}
		}
	}
	member.ReadColumn(r, &a.teamSince)
	for range r.Count() {
		a.moves = append(a.moves, reach{slot(r.Int()), event.Position(r.Int())})
	}
}
