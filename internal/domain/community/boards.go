package community

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"leaderboard/internal/domain/board"
	"leaderboard/internal/domain/event"
)

// Board returns a board, or nil.
func (s *State) Board(slug board.Slug) *board.Board { return s.boards[slug] }

// Named returns a board, or the fault for one that does not exist.
func (s *State) Named(slug board.Slug) (*board.Board, error) {
	if b := s.boards[slug]; b != nil {
		return b, nil
	}
	return nil, slug.Unknown()
}

// Boards returns every board in display order. The slice never changes.
func (s *State) Boards() []*board.Board { return s.listed }

// Defining returns the entry that gives a board a definition.
func Defining(slug board.Slug, d board.Definition) (event.Event, error) {
	data, err := json.Marshal(d)
	return event.Event{Kind: event.BoardDefined, Board: string(slug), Data: string(data)}, err
}

func (s *State) define(e *event.Event) error {
	slug := board.Slug(strings.Clone(e.Board))
	defer s.list()
	if e.Kind == event.BoardDeleted {
		delete(s.boards, slug)
		s.Likes.forget(slug)
		return nil
	}
	var d board.Definition
	decoder := json.NewDecoder(strings.NewReader(e.Data))
	decoder.DisallowUnknownFields()
	err := decoder.Decode(&d)
	if err == nil {
		err = d.Normalize()
	}
	if err == nil {
		s.boards[slug], err = board.Define(slug, d, s.boards[slug], s.Position, e.At)
	}
	if err != nil {
		return fmt.Errorf("%w (board %s: %s)", event.ErrUnknownEntry, slug, err.Error())
	}
	return nil
}

func (s *State) list() {
	s.listed = slices.SortedFunc(maps.Values(s.boards), func(a, b *board.Board) int { return a.Slug.Compare(b.Slug) })
}
