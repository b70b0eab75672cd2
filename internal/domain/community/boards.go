package community

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"leaderboard/internal/domain/board"
	"leaderboard/internal/domain/cow"
	"leaderboard/internal/domain/event"
	"leaderboard/internal/domain/ranking"
)

// boards holds each board's plan. A change makes a new slice, so that snapshots can
// share the old one.
type boards struct {
	bySlug cow.Map[board.Slug, *ranking.Plan]
	listed []*ranking.Plan
}

// Plan returns a board's plan, or the fault for a board that does not exist.
func (s *State) Plan(slug board.Slug) (*ranking.Plan, error) {
	if plan := s.boards.bySlug.Get(slug); plan != nil {
		return plan, nil
	}
	return nil, slug.Unknown()
}

// Plans returns every board's plan in display order. The slice never changes.
func (s *State) Plans() []*ranking.Plan { return s.boards.listed }

// Board returns a board, or nil.
func (s *State) Board(slug board.Slug) *board.Board { return s.boards.board(slug) }

// Boards returns every board in display order.
func (s *State) Boards() []*board.Board {
	all := make([]*board.Board, len(s.boards.listed))
	for i, plan := range s.boards.listed {
		all[i] = plan.Board
	}
	return all
}

// loggedDefinition is the data of a BoardDefined entry.
type loggedDefinition struct {
	board.Definition
	Tiling *board.Tiling `json:"tiling,omitempty"`
}

// Defining returns the entry that gives a board a definition. A new board needs no tiling.
func Defining(slug board.Slug, d board.Definition, tiling *board.Tiling) (event.Event, error) {
	data, err := json.Marshal(loggedDefinition{d, tiling})
	return event.Event{Kind: event.BoardDefined, Board: string(slug), Data: string(data)}, err
}

func (b *boards) board(slug board.Slug) *board.Board {
	if plan := b.bySlug.Get(slug); plan != nil {
		return plan.Board
	}
	return nil
}

// define does not check the definition, which was checked when it was logged. It
// fails only for a field, formula, window or zone of a newer release.
func (b *boards) define(e *event.Event, position event.Position) error {
	slug := board.Slug(strings.Clone(e.Board))
	var d loggedDefinition
	var defined *board.Board
	decoder := json.NewDecoder(strings.NewReader(e.Data))
	decoder.DisallowUnknownFields()
	err := decoder.Decode(&d)
	if err == nil {
		defined, err = board.Define(slug, d.Definition, b.board(slug), position, e.At)
	}
	if previous := b.board(slug); err == nil && previous != nil && d.Tiling != nil {
		err = defined.Succeed(previous, *d.Tiling)
	}
	if err == nil {
		err = b.add(defined)
	}
	if err != nil {
		return fmt.Errorf("%w (board %s: %s)", event.ErrUnknownEntry, slug, err.Error())
	}
	return nil
}

func (b *boards) add(defined *board.Board) error {
	plan, err := ranking.Compile(defined)
	if err == nil {
		b.replace(defined.Slug, plan)
	}
	return err
}

// replace deletes the board when plan is nil.
func (b *boards) replace(slug board.Slug, plan *ranking.Plan) {
	at, found := slices.BinarySearchFunc(b.listed, slug, func(x *ranking.Plan, slug board.Slug) int { return x.Slug.Compare(slug) })
	before, after := b.listed[:at], b.listed[at:]
	if found {
		after = after[1:]
	}
	if plan == nil {
		b.bySlug.Delete(slug)
		b.listed = slices.Concat(before, after)
		return
	}
	b.bySlug.Set(slug, plan)
	b.listed = slices.Concat(before, []*ranking.Plan{plan}, after)
}

func (b *boards) snapshot() boards { return boards{b.bySlug.Snapshot(), b.listed} }
