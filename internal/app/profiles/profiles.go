// Package profiles fetches the missing and stale profiles of the members whom
// boards display. Reads never wait for it: what it fetches enters the log like
// any other profile.
package profiles

import (
	"context"
	"encoding/json"
	"errors"
	"log/slog"
	"maps"
	"slices"
	"time"

	"leaderboard/internal/app/ingest"
	"leaderboard/internal/app/projection"
	"leaderboard/internal/app/store"
	"leaderboard/internal/domain/board"
	"leaderboard/internal/domain/event"
	"leaderboard/internal/domain/ranking"
)

const (
	lease     = "profiles"
	batchSize = 100
	// askAgainAfter spaces the requests for a member who still has no profile.
	askAgainAfter = 15 * time.Minute
)

// Profile is a member's profile as the directory spells it. Its values are left
// for ingest to judge, so that a bad one costs only its own member.
type Profile struct {
	UserID   event.MemberID  `json:"userId"`
	Nickname json.RawMessage `json:"nickname,omitempty"`
	Avatar   json.RawMessage `json:"avatar,omitempty"`
	Province json.RawMessage `json:"provinceCode,omitempty"`
	City     json.RawMessage `json:"cityCode,omitempty"`
}

// Directory is the identity service.
type Directory interface {
	// Profiles returns those of the members whom it knows, in any order.
	Profiles(ctx context.Context, ids []event.MemberID) ([]Profile, error)
}

// Tops reads the stored top of a period.
type Tops interface {
	Top(ctx context.Context, slug board.Slug, key string) ([]ranking.Entry, error)
}

// Service keeps displayed profiles fresh. Set its exported fields, then Tick.
type Service struct {
	Projector *projection.Projector
	Leases    store.Leases
	Tops      Tops
	Ingest    *ingest.Service
	Directory Directory
	// MaxAge is how long a profile is trusted after it was stated or confirmed.
	MaxAge time.Duration
	Now    func() time.Time
	Log    *slog.Logger

	// asked is when this instance last had an answer about a member. The log
	// cannot say, since an answer that changes nothing is not logged.
	asked map[event.MemberID]time.Time
	tops  storedTops
}

// Tick fetches what is due, unless another instance is fetching. Only one goroutine
// may call it.
func (s *Service) Tick(ctx context.Context) {
	err := s.fetchDue(ctx)
	if err != nil && !errors.Is(err, store.ErrLeaseHeld) && !errors.Is(err, projection.ErrNotReady) && ctx.Err() == nil {
		s.Log.WarnContext(ctx, "profiles were not fetched and will be asked for again", "error", err)
	}
}

func (s *Service) fetchDue(ctx context.Context) error {
	now := s.Now()
	if s.asked == nil {
		s.asked = map[event.MemberID]time.Time{}
	}
	maps.DeleteFunc(s.asked, func(_ event.MemberID, at time.Time) bool { return now.Sub(at).Abs() >= s.MaxAge })
	displayed, err := s.displayed(ctx, event.InstantOf(now))
	if err != nil {
		return err
	}
	var due []event.MemberID
	for batch := range slices.Chunk(displayed, batchSize) {
		ids, _, err := s.due(batch, now)
		if err != nil {
			return err
		}
		due = append(due, ids...)
	}
	if len(due) == 0 {
		return nil
	}
	return store.WithLease(ctx, s.Leases, lease, func(ctx context.Context, fence store.Fence) error {
		for batch := range slices.Chunk(due, batchSize) {
			if err := s.fetch(ctx, batch, fence); err != nil {
				return err
			}
		}
		return nil
	})
}

// loggedProfile is what the log says of a member's profile.
type loggedProfile struct {
	card   event.Card
	at     event.Instant
	stated bool
}

// due picks the members to ask for, with what the log has of each.
func (s *Service) due(among []event.MemberID, now time.Time) (ids []event.MemberID, logged map[event.MemberID]loggedProfile, err error) {
	logged = map[event.MemberID]loggedProfile{}
	err = s.Projector.Read(func(state *projection.Snapshot) error {
		for _, id := range among {
			m := state.Find(id)
			at, eventID := state.ProfiledAt(m)
			askedAt, asked := s.asked[id]
			switch {
			case state.IsHidden(m) || state.IsErased(m):
			case eventID != "" && (asked || now.Sub(at.Time()) < s.MaxAge): // confirmed or stated within MaxAge
			case asked && now.Sub(askedAt) < askAgainAfter: // lately found to have none
			default:
				ids, logged[id] = append(ids, id), loggedProfile{state.Card(m), at, eventID != ""}
			}
		}
		return nil
	})
	return ids, logged, err
}
