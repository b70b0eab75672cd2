package admin

import (
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"
	"slices"

	"leaderboard/internal/app/store"
	"leaderboard/internal/domain/board"
	"leaderboard/internal/domain/event"
	"leaderboard/internal/domain/virtual"
)

// maxGenerated limits one call of GenerateAccounts.
const maxGenerated = 1000

// ListAccounts returns a page of the virtual accounts, oldest first, and their number.
// page.After.Number is an account's ID.
func (s *Service) ListAccounts(ctx context.Context, page store.Page) ([]virtual.VirtualAccount, int, error) {
	if page.After == nil {
		return s.Accounts.List(ctx, page.Offset, page.Limit)
	}
	accounts, count, err := s.Accounts.List(ctx, 0, virtual.MaxAccounts)
	accounts = slices.DeleteFunc(accounts, func(a virtual.VirtualAccount) bool { return int64(a.ID) <= page.After.Number })
	return accounts[:min(len(accounts), page.Limit)], count, err
}

// Account returns one virtual account.
func (s *Service) Account(ctx context.Context, id virtual.ID) (virtual.VirtualAccount, error) {
	return s.Accounts.Find(ctx, id)
}

func (c *change) checkRoomForAccounts(ctx context.Context, more int) error {
	_, count, err := c.tx.Accounts.List(ctx, 0, 0)
	return cmp.Or(err, virtual.CheckLimit(count+more))
}

// CreateAccount makes an account. A repeat with the same key returns that account,
// or account_not_found if it has been deleted.
func (s *Service) CreateAccount(ctx context.Context, actor event.MemberID, key IdempotencyKey, patch virtual.Patch) (virtual.VirtualAccount, error) {
	var made []virtual.VirtualAccount
	err := s.commit(ctx, actor, "virtual-account.create", "", func(ctx context.Context, c *change) (err error) {
		made, err = createOnce(ctx, c, key, patch, func() ([]virtual.VirtualAccount, error) {
			if err := c.checkRoomForAccounts(ctx, 1); err != nil {
				return nil, err
			}
			a, err := c.addAccount(ctx, patch)
			c.audit.target, c.audit.details, c.audit.changes = fmt.Sprint(a.ID), a, changesBetween(nil, &a)
			return []virtual.VirtualAccount{a}, err
		})
		return err
	})
	err = unlessRepeated(err)
	if err != nil || len(made) == 0 {
		return virtual.VirtualAccount{}, cmp.Or[error](err, virtual.ErrNotFound)
	}
	return made[0], nil
}

func (c *change) addAccount(ctx context.Context, patch virtual.Patch) (virtual.VirtualAccount, error) {
	a, err := virtual.New(patch, c.now, rand.Int64N)
	if err != nil {
		return a, err
	}
	a, err = c.tx.Accounts.Add(ctx, a)
	if err != nil {
		return a, err
	}
	return c.tx.Accounts.Find(ctx, a.ID) // as stored; see UpdateAccount
}

// UpdateAccount changes an account.
func (s *Service) UpdateAccount(ctx context.Context, actor event.MemberID, id virtual.ID, expected Precondition, patch virtual.Patch) (updated virtual.VirtualAccount, err error) {
	err = s.commit(ctx, actor, "virtual-account.update", fmt.Sprint(id), func(ctx context.Context, c *change) error {
		updated, err = c.tx.Accounts.Update(ctx, id, func(a *virtual.VirtualAccount) error {
			if err := checkPrecondition(expected, a); err != nil {
				return err
			}
			before := *a
			err := a.Edit(patch)
			c.audit.changes = changesBetween(&before, a)
			c.audit.details = c.audit.changes.newValues()
			a.UpdatedAt = c.now
			return err
		})
		if err != nil {
			return err
		}
		// The database may round a time, and the version must be that of a later read.
		updated, err = c.tx.Accounts.Find(ctx, id)
		return err
	})
	return updated, err
}

// DeleteAccount drops an account.
func (s *Service) DeleteAccount(ctx context.Context, actor event.MemberID, id virtual.ID, expected Precondition) error {
	return s.commit(ctx, actor, "virtual-account.delete", fmt.Sprint(id), func(ctx context.Context, c *change) error {
		deleted, err := c.tx.Accounts.Find(ctx, id)
		if err != nil {
			return err
		}
		if err := checkPrecondition(expected, &deleted); err != nil {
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

// GenerateAccounts makes the accounts that g asks for. A repeat with the same key returns
// those of them that have not been deleted.
func (s *Service) GenerateAccounts(ctx context.Context, actor event.MemberID, key IdempotencyKey, g Generation) (made []virtual.VirtualAccount, err error) {
	if err := board.Between("count", g.Count, 1, maxGenerated); err != nil {
		return nil, err
	}
	err = s.commit(ctx, actor, "virtual-account.generate", "", func(ctx context.Context, c *change) (err error) {
		c.audit.details = g
		made, err = createOnce(ctx, c, key, g, func() ([]virtual.VirtualAccount, error) { return c.generateAccounts(ctx, g) })
		return err
	})
	return made, unlessRepeated(err)
}

func (c *change) generateAccounts(ctx context.Context, g Generation) ([]virtual.VirtualAccount, error) {
	made, err := make([]virtual.VirtualAccount, g.Count), c.checkRoomForAccounts(ctx, g.Count)
	for i := 0; i < g.Count && err == nil; i++ {
		made[i], err = c.generateAccount(ctx, g)
	}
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
