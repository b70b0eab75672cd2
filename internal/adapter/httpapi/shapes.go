package httpapi

import (
	"leaderboard/internal/app/query"
	"leaderboard/internal/app/wire"
)

// The parts that several replies share. encoder writes the same fields by hand.

type heading struct {
	Type   string      `json:"type"`
	Period wire.Period `json:"period"`
	Total  int         `json:"totalCount"`
}

func newHeading(h query.Heading) heading {
	return heading{h.Board.Type(), wire.NewPeriod(h.Period), h.Total}
}

type identity struct {
	Ref      *string `json:"ref"`
	UserID   *string `json:"userId"`
	Nickname *string `json:"nickname"`
	Avatar   *string `json:"avatar"`
}

func newIdentity(id query.Identity) identity {
	return identity{wire.OrNull(id.Ref), wire.OrNull(string(id.UserID)), wire.OrNull(id.Nickname), wire.OrNull(id.Avatar)}
}

// convertAll never returns nil, so an empty list is written as [].
func convertAll[From, To any](items []From, convert func(From) To) []To {
	converted := make([]To, len(items))
	for i, item := range items {
		converted[i] = convert(item)
	}
	return converted
}
