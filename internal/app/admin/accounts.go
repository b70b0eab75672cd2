package admin

import (
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"

	"leaderboard/internal/app/store"
	"leaderboard/internal/domain/board"
	"leaderboard/internal/domain/event"
	"leaderboard/internal/domain/virtual"
)

// maxGenerated limits one call of GenerateAccounts.
const maxGenerated = 1000

// ListAccounts returns a page of the virtual accounts, oldest first, and their number.
func (s *Service) ListAccounts(ctx context.Context, page store.Page) ([]virtual.VirtualAccount, int, error) {
	return s.Accounts.List(ctx, page.Offset, page.Limit)
}

// Account returns one virtual account.
func (s *Service) Account(ctx context.Context, id virtual.ID) (virtual.VirtualAccount, error) {
	return s.Accounts.Find(ctx, id)
}

func (c *change) checkRoomForAccounts(ctx context.Context, more int) error {
	_, count, err := c.tx.Accounts.List(ctx, 0, 0)
	return cmp.Or(err, virtual.CheckLimit(count+more))
}

// CreateAccount makes an account.
func (s *Service) CreateAccount(ctx context.Context, actor event.MemberID, patch virtual.Patch) (a virtual.VirtualAccount, err error) {
	err = s.commit(ctx, actor, "virtual-account.create", "", func(ctx context.Context, c *change) error {
		if err := c.checkRoomForAccounts(ctx, 1); err != nil {
			return err
		}
		a, err = c.addAccount(ctx, patch)
		c.audit.target, c.audit.details, c.audit.changes = fmt.Sprint(a.ID), a, changesBetween(nil, &a)
		return err
	})
	return a, err
}

func (c *change) addAccount(ctx context.Context, patch virtual.Patch) (virtual.VirtualAccount, error) {
	a, err := virtual.New(patch, c.now, rand.Int64N)
	if err != nil {
		return a, err
	}
	return c.tx.Accounts.Add(ctx, a)
}

// UpdateAccount changes an account.
func (s *Service) UpdateAccount(ctx context.Context, actor event.MemberID, id virtual.ID, patch virtual.Patch) (updated virtual.VirtualAccount, err error) {
	err = s.commit(ctx, actor, "virtual-account.update", fmt.Sprint(id), func(ctx context.Context, c *change) error {
		updated, err = c.tx.Accounts.Update(ctx, id, func(a *virtual.VirtualAccount) error {
			before := *a
			err := a.Edit(patch)
			c.audit.changes = changesBetween(&before, a)
			c.audit.details = c.audit.changes.newValues()
			a.UpdatedAt = c.now
			return err
		})
		return err
	})
	return updated, err
}

// DeleteAccount drops an account.
func (s *Service) DeleteAccount(ctx context.Context, actor event.MemberID, id virtual.ID) error {
	return s.commit(ctx, actor, "virtual-account.delete", fmt.Sprint(id), func(ctx context.Context, c *change) error {
		deleted, err := c.tx.Accounts.Find(ctx, id)
		if err != nil {
			return err
		}
		c.audit.changes = changesBetween(&deleted, nil)
		return c.tx.Accounts.Delete(ctx, id)
	})
}

// Generation asks for ranking accounts with system names and drawn scores. Its
// JSON is stored in the audit trail.
type Generation struct {
	Count    int          `json:"count"`
	MinScore event.Amount `json:"minScore"`
	MaxScore event.Amount `json:"maxScore"`
}

// GenerateAccounts makes them.
func (s *Service) GenerateAccounts(ctx context.Context, actor event.MemberID, g Generation) ([]virtual.VirtualAccount, error) {
	if err := board.Between("count", g.Count, 1, maxGenerated); err != nil {
		return nil, err
	}
	made := make([]virtual.VirtualAccount, g.Count)
	err := s.commit(ctx, actor, "virtual-account.generate", "", func(ctx context.Context, c *change) error {
		c.audit.details = g
		err := c.checkRoomForAccounts(ctx, g.Count)
		for i := 0; i < g.Count && err == nil; i++ {
			made[i], err = c.generateAccount(ctx, g)
		}
		return err
	})
	return made, err
}

// generateAccount saves twice, because the name holds the ID that the first save gives.
func (c *change) generateAccount(ctx context.Context, g Generation) (virtual.VirtualAccount, error) {
	added, err := c.addAccount(ctx, virtual.Patch{DisplayName: new(virtual.GeneratedName(0)), MinScore: &g.MinScore, MaxScore: &g.MaxScore})
	if err != nil {
		return added, err
	}
	return c.tx.Accounts.Update(ctx, added.ID, func(a *virtual.VirtualAccount) error {
		return a.Edit(virtual.Patch{DisplayName: new(virtual.GeneratedName(a.ID))})
	})
}
