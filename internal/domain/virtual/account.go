// Package virtual defines VirtualAccount: a placeholder that fills a list and is
// always marked as one.
package virtual

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"leaderboard/internal/domain/board"
	"leaderboard/internal/domain/event"
	"leaderboard/internal/domain/fault"
)

// Type is what an account stands for. Only Ranking accounts are shown.
type Type string

// The account types.
const (
	Ranking        Type = "RANKING_VIRTUAL"
	SystemProvince Type = "SYSTEM_PROVINCE"
	SystemCity     Type = "SYSTEM_CITY"
	Headquarters   Type = "HEADQUARTERS"
)

// MaxAccounts limits how many accounts exist at once.
const MaxAccounts = 10_000

// ID numbers accounts in the order they were made.
type ID int64

// Balance is an exact decimal that is only recorded, never computed with.
type Balance string

var balancePattern = regexp.MustCompile(`^\d{1,30}(\.\d{1,18})?$`)

// UnmarshalJSON reads a decimal string, or a number as its digits.
func (b *Balance) UnmarshalJSON(raw []byte) error {
	var digits json.Number
	if json.Unmarshal(raw, &digits) != nil || !balancePattern.MatchString(string(digits)) {
		return errors.New("must be a decimal string with no sign and up to 18 decimals")
	}
	*b = Balance(digits)
	return nil
}

// VirtualAccount is a placeholder that admins can show on the built-in boards.
type VirtualAccount struct {
	ID               ID           `json:"id"`
	Type             Type         `json:"accountType"`
	DisplayName      string       `json:"displayName"`
	Avatar           string       `json:"avatar,omitempty"`
	ProvinceCode     string       `json:"provinceCode,omitempty"`
	CityCode         string       `json:"cityCode,omitempty"`
	MinScore         event.Amount `json:"minScore"`
	MaxScore         event.Amount `json:"maxScore"`
	CurrentScore     event.Amount `json:"currentScore"`
	USDTBalance      Balance      `json:"usdtBalance"`
	HashpowerBalance Balance      `json:"hashpowerBalance"`
	IsActive         bool         `json:"isActive"`
	Boards           []board.Slug `json:"boards"`
	CreatedAt        time.Time    `json:"createdAt"`
	UpdatedAt        time.Time    `json:"updatedAt"`
}

// Repository stores accounts.
type Repository interface {
	// List returns a stretch of the accounts, by ID, and how many there are.
	List(ctx context.Context, offset, limit int) ([]VirtualAccount, int, error)
	// Active returns the first active accounts of a type, by ID.
	Active(ctx context.Context, of Type, limit int) ([]VirtualAccount, error)
	// Find returns one account; found is false when there is none.
	Find(ctx context.Context, id ID) (account VirtualAccount, found bool, err error)
	// Save stores an account, and gives one with no ID an ID never used before.
	Save(ctx context.Context, account *VirtualAccount) error
	Delete(ctx context.Context, id ID) error
}

// New returns an account with the defaults.
func New(now time.Time) VirtualAccount {
	return VirtualAccount{
		Type: Ranking, USDTBalance: "0", HashpowerBalance: "0", IsActive: true,
		Boards: slices.Clone(board.BuiltIn), CreatedAt: now, UpdatedAt: now,
	}
}

// GeneratedName is a name that no one would take for a member's.
func GeneratedName(id ID) string { return fmt.Sprintf("System placeholder %d", id) }

// Card is how the account appears on a board.
func (a *VirtualAccount) Card() event.Card {
	return event.Card{Nickname: a.DisplayName, Avatar: a.Avatar, Province: a.ProvinceCode, City: a.CityCode}
}

// DrawScore picks a score in the account's range, whole where the range has one.
// below draws a number from 0 up to its argument.
func (a *VirtualAccount) DrawScore(below func(int64) int64) {
	a.CurrentScore = a.MinScore
	if low, high := (a.MinScore+event.One-1)/event.One, a.MaxScore/event.One; low <= high {
		a.CurrentScore = (low + event.Amount(below(int64(high-low)+1))) * event.One
	}
}

// Check refuses an account that breaks a rule.
func (a *VirtualAccount) Check() error {
	named := func(field string, err error) error {
		if err != nil {
			return fault.Invalid(field, err.Error())
		}
		return nil
	}
	switch {
	case strings.TrimSpace(a.DisplayName) == "":
		return fault.Invalid("displayName", "is required")
	case a.MinScore < 0:
		return fault.Invalid("minScore", "must not be negative")
	case a.MinScore > a.MaxScore:
		return fault.Invalid("minScore", "must not be above maxScore")
	case a.CurrentScore < a.MinScore || a.CurrentScore > a.MaxScore:
		return fault.Invalid("currentScore", "must lie from minScore to maxScore")
	}
	for _, slug := range a.Boards {
		if err := board.OneOf("boards", slug, board.BuiltIn...); err != nil {
			return err
		}
	}
	return cmp.Or(
		board.OneOf("accountType", a.Type, Ranking, SystemProvince, SystemCity, Headquarters),
		named("displayName", event.CheckText(a.DisplayName, event.MaxNicknameBytes)),
		named("avatar", event.CheckAvatar(a.Avatar)),
		named("provinceCode", event.CheckText(a.ProvinceCode, event.MaxCodeBytes)),
		named("cityCode", event.CheckText(a.CityCode, event.MaxCodeBytes)),
	)
}

// Shown returns, for each built-in board, the accounts merged into it, by ID.
func Shown(ctx context.Context, accounts Repository, config board.LeaderboardConfig) (map[board.Slug][]VirtualAccount, error) {
	shown := map[board.Slug][]VirtualAccount{}
	if !config.VirtualRankingEnabled {
		return shown, nil
	}
	first, err := accounts.Active(ctx, Ranking, config.VirtualAccountCount)
	for _, a := range first {
		for _, slug := range board.BuiltIn {
			if slices.Contains(a.Boards, slug) {
				shown[slug] = append(shown[slug], a)
			}
		}
	}
	return shown, err
}
