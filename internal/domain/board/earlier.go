package board

import (
	"slices"

	"leaderboard/internal/domain/event"
)

// earlierOf returns the versions that come before b, which follows previous.
func (b *Board) earlierOf(previous *Board) []Board {
	if b.Version == previous.Version {
		return previous.Earlier
	}
	last := *previous
	last.Earlier = nil
	return append(slices.Clip(previous.Earlier), last)
}

// At returns the board with the rules that it had at a position of the log.
func (b *Board) At(position event.Position) (*Board, error) {
	if b.Version <= position {
		return b, nil
	}
	for _, then := range slices.Backward(b.Earlier) {
		if then.Version <= position {
			return &then, then.Restore()
		}
	}
	return nil, b.Slug.Unknown()
}
