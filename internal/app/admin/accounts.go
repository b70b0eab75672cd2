package admin

import (
	"context"
	"fmt"
	"math/rand/v2"

	"leaderboard/internal/app/store"
	"leaderboard/internal/domain/board"
	"leaderboard/internal/domain/event"
	"leaderboard/internal/domain/fault"
	"leaderboard/internal/domain/virtual"
)

// maxGenerated limits one call of GenerateAccounts.
const maxGenerated = 1000

// AccountEdit sets the fields that an admin sent, and reports whether
// currentScore was among them.
type AccountEdit func(*virtual.VirtualAccount) (scored bool, err error)

// Accounts returns a page of the virtual accounts, oldest first, and their number.
func (s *Service) Accounts(ctx context.Context, page store.Page) ([]virtual.VirtualAccount, int, error) {
	return s.db.Tables().Accounts.List(ctx, page.Offset, page.Limit)
}

// Account returns one virtual account.
func (s *Service) Account(ctx context.Context, id virtual.ID) (virtual.VirtualAccount, error) {
	return findAccount(ctx, s.db.Tables().Accounts, id)
}

func findAccount(ctx context.Context, accounts virtual.Repository, id virtual.ID) (virtual.VirtualAccount, error) {
	account, found, err := accounts.Find(ctx, id)
	if err == nil && !found {
		err = fault.New(fault.NotFound, "account_not_found", "id: names no virtual account")
	}
	return account, err
}

func (c *change) makeRoom(ctx context.Context, more int) error {
	_, count, err := c.tx.Accounts.List(ctx, 0, 0)
	if err == nil && count+more > virtual.MaxAccounts {
		return fault.New(fault.Conflict, "too_many_accounts", fmt.Sprintf("count: the limit of %d virtual accounts would be passed", virtual.MaxAccounts))
	}
	return err
}

func (c *change) save(ctx context.Context, a *virtual.VirtualAccount) error {
	if err := a.Check(); err != nil {
		return err
	}
	a.UpdatedAt = c.now
	return c.tx.Accounts.Save(ctx, a)
}

// CreateAccount makes an account. A score that is not given is drawn from its range.
func (s *Service) CreateAccount(ctx context.Context, actor event.MemberID, edit AccountEdit) (a virtual.VirtualAccount, err error) {
	act := Act{Actor: actor, Action: "virtual-account.create"}
	err = s.make(ctx, &act, func(ctx context.Context, c *change) error {
		a = virtual.New(c.now)
		scored, err := edit(&a)
		if err != nil {
			return err
		}
		if !scored {
			a.DrawScore(rand.Int64N)
		}
		if err := c.makeRoom(ctx, 1); err != nil {
			return err
		}
		if err := c.save(ctx, &a); err != nil {
			return err
		}
		act.Target = fmt.Sprint(a.ID)
		return describe(c, a)
	})
	return a, err
}

// UpdateAccount changes an account. A score that is not given moves only as far
// as a new range requires.
func (s *Service) UpdateAccount(ctx context.Context, actor event.MemberID, id virtual.ID, edit AccountEdit) (a virtual.VirtualAccount, err error) {
	err = s.make(ctx, &Act{actor, "virtual-account.update", fmt.Sprint(id)}, func(ctx context.Context, c *change) error {
		before, err := findAccount(ctx, c.tx.Accounts, id)
		if err != nil {
			return err
		}
		a = before
		scored, err := edit(&a)
		if err != nil {
			return err
		}
		if !scored {
			a.CurrentScore = min(max(a.CurrentScore, a.MinScore), a.MaxScore)
		}
		changes, err := changedFields(before, a)
		if err == nil {
			err = c.save(ctx, &a)
		}
		if err != nil {
			return err
		}
		return describe(c, changes)
	})
	return a, err
}

// DeleteAccount drops an account.
func (s *Service) DeleteAccount(ctx context.Context, actor event.MemberID, id virtual.ID) error {
	return s.make(ctx, &Act{actor, "virtual-account.delete", fmt.Sprint(id)}, func(ctx context.Context, c *change) error {
		if _, err := findAccount(ctx, c.tx.Accounts, id); err != nil {
			return err
		}
		return c.tx.Accounts.Delete(ctx, id)
	})
}

// Generation asks for ranking accounts with system names and drawn scores.
type Generation struct {
	Count    int          `json:"count"`
	MinScore event.Amount `json:"minScore"`
	MaxScore event.Amount `json:"maxScore"`
}

// GenerateAccounts makes them.
func (s *Service) GenerateAccounts(ctx context.Context, actor event.MemberID, g Generation) (made []virtual.VirtualAccount, err error) {
	if err := board.Between("count", g.Count, 1, maxGenerated); err != nil {
		return nil, err
	}
	err = s.make(ctx, &Act{Actor: actor, Action: "virtual-account.generate"}, func(ctx context.Context, c *change) error {
		if err := c.makeRoom(ctx, g.Count); err != nil {
			return err
		}
		made = make([]virtual.VirtualAccount, g.Count)
		for i := range made {
			a := &made[i]
			*a = virtual.New(c.now)
			a.MinScore, a.MaxScore = g.MinScore, g.MaxScore
			a.DrawScore(rand.Int64N)
			// The name carries the id, which the first save gives.
			for range 2 {
				a.DisplayName = virtual.GeneratedName(a.ID)
				if err := c.save(ctx, a); err != nil {
					return err
				}
			}
		}
		return describe(c, g)
	})
	return made, err
}
