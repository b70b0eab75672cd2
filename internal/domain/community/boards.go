package community

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"leaderboard/internal/domain/board"
	"leaderboard/internal/domain/event"
	"leaderboard/internal/domain/ranking"
)

// boards holds each board's plan. A change makes a new map and slice, so that
// snapshots can share the old ones.
type boards struct {
	bySlug map[board.Slug]*ranking.Plan
	listed []*ranking.Plan
}

// Plan returns a board's plan, or the fault for a board that does not exist.
func (s *State) Plan(slug board.Slug) (*ranking.Plan, error) {
	if plan := s.boards.bySlug[slug]; plan != nil {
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

// Defining returns the entry that gives a board a definition.
func Defining(slug board.Slug, d board.Definition) (event.Event, error) {
	return Redefining(slug, d, nil)
}

// Redefining is Defining for a board that may have finalized periods.
func Redefining(slug board.Slug, d board.Definition, tiling *board.Tiling) (event.Event, error) {
	data, err := json.Marshal(loggedDefinition{d, tiling})
	return event.Event{Kind: event.BoardDefined, Board: string(slug), Data: string(data)}, err
}

func (b *boards) board(slug board.Slug) *board.Board {
	if plan := b.bySlug[slug]; plan != nil {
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
	bySlug := map[board.Slug]*ranking.Plan{}
	maps.Copy(bySlug, b.bySlug)
	bySlug[slug] = plan
	if plan == nil {
		delete(bySlug, slug)
	}
	b.bySlug = bySlug
	b.listed = slices.SortedFunc(maps.Values(bySlug), func(x, y *ranking.Plan) int { return x.Slug.Compare(y.Slug) })
}
