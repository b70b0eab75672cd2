package publish

import (
	"fmt"
	"slices"
	"strings"

	"leaderboard/internal/app/store"
	"leaderboard/internal/domain/board"
)

const typePrefix = "leaderboard."

// These are the types of published events, without their prefix.
const (
	refreshedName     = "refreshed"
	rankChangedName   = "ranking.changed"
	configUpdatedName = "config.updated"
	finalizedName     = "period.finalized"
	revisedName       = "period.revised"
	leagueMovedName   = "league.moved"
)

var names = []string{refreshedName, rankChangedName, configUpdatedName, finalizedName, revisedName, leagueMovedName}

// ParseTypes reads a comma-separated list of types, each with or without its
// prefix, and returns them in full. An empty list gives every type.
func ParseTypes(list string) (types []string, err error) {
	if list == "" {
		list = strings.Join(names, ",")
	}
	for name := range strings.SplitSeq(list, ",") {
		name = strings.TrimPrefix(strings.TrimSpace(name), typePrefix)
		if !slices.Contains(names, name) {
			return nil, fmt.Errorf("must be among %s%s", typePrefix, strings.Join(names, ", "+typePrefix))
		}
		types = append(types, typePrefix+name)
	}
	slices.Sort(types)
	return slices.Compact(types), nil
}

// Filter selects the events of some types, about one board unless slug is empty.
func Filter(types []string, slug board.Slug) store.PublishedFilter {
	if slug != "" {
		// The config's key is also a possible board's.
		types = slices.DeleteFunc(slices.Clone(types), func(t string) bool { return t == typePrefix+configUpdatedName })
	}
	return store.PublishedFilter{Types: types, Key: slug.Type()}
}
