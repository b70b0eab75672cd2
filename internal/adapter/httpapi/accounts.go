package httpapi

import (
	"net/http"
	"strconv"

	"leaderboard/internal/app/admin"
	"leaderboard/internal/domain/board"
	"leaderboard/internal/domain/virtual"
)

// accountID is 0, which names no account, for a path that is not a number.
func (c *call) accountID() virtual.ID {
	id, _ := strconv.ParseInt(c.path("id"), 10, 64)
	return virtual.ID(id)
}

type accountList struct {
	Accounts []virtual.VirtualAccount `json:"accounts"`
	Count    int                      `json:"totalCount"`
}

func (s *server) accounts(c *call) error {
	page := c.page(virtual.MaxAccounts, virtual.MaxAccounts)
	if c.wrong != nil {
		return c.wrong
	}
	accounts, count, err := s.Full.Admin.Accounts(c.ctx(), page)
	return reply(c, http.StatusOK, accountList{accounts, count}, err)
}

func (s *server) account(c *call) error {
	account, err := s.Full.Admin.Account(c.ctx(), c.accountID())
	return reply(c, http.StatusOK, account, err)
}

// accountEdit reads the body now, and its fields when the edit is applied. A new
// account with no maxScore has the smallest that fits.
func (c *call) accountEdit() admin.AccountEdit {
	body := c.object()
	return func(a *virtual.VirtualAccount) (bool, error) {
		body.ignore("id", "createdAt", "updatedAt")
		optional(body, "accountType", &a.Type)
		optional(body, "displayName", &a.DisplayName)
		clearable(body, "avatar", &a.Avatar)
		clearable(body, "provinceCode", &a.ProvinceCode)
		clearable(body, "cityCode", &a.CityCode)
		optional(body, "minScore", &a.MinScore)
		scored := optional(body, "currentScore", &a.CurrentScore)
		if !optional(body, "maxScore", &a.MaxScore) && a.ID == 0 {
			a.MaxScore = max(a.MinScore, a.CurrentScore)
		}
		optional(body, "usdtBalance", &a.USDTBalance)
		optional(body, "hashpowerBalance", &a.HashpowerBalance)
		optional(body, "isActive", &a.IsActive)
		if optional(body, "boards", &a.Boards) {
			for i, name := range a.Boards {
				a.Boards[i] = board.SlugOf(string(name))
			}
		}
		return scored, body.end()
	}
}

func (s *server) createAccount(c *call) error {
	account, err := s.Full.Admin.CreateAccount(c.ctx(), c.caller.ID, c.accountEdit())
	return reply(c, http.StatusCreated, account, err)
}

func (s *server) updateAccount(c *call) error {
	account, err := s.Full.Admin.UpdateAccount(c.ctx(), c.caller.ID, c.accountID(), c.accountEdit())
	return reply(c, http.StatusOK, account, err)
}

func (s *server) deleteAccount(c *call) error {
	return c.done(s.Full.Admin.DeleteAccount(c.ctx(), c.caller.ID, c.accountID()))
}

func (s *server) generateAccounts(c *call) error {
	var g admin.Generation
	body := c.object()
	required(body, "count", &g.Count)
	required(body, "minScore", &g.MinScore)
	required(body, "maxScore", &g.MaxScore)
	if err := body.end(); err != nil {
		return err
	}
	accounts, err := s.Full.Admin.GenerateAccounts(c.ctx(), c.caller.ID, g)
	return reply(c, http.StatusCreated, accountList{accounts, len(accounts)}, err)
}
