package main

import (
	"context"
	"errors"
	"net/http"
)

// A measure is the work of one scenario.
type measure func(context.Context, *stage) (result, error)

type scenario struct {
	name string
	run  measure
}

// A setup is a service on a fresh database, the data loaded into it, and the
// scenarios that then run on it in order. Those that grow the log come last.
type setup struct {
	name string
	// beside, if set, starts another server that the service is to use.
	beside    func(*stage, context.Context) error
	load      func(context.Context, *stage) error
	scenarios []scenario
}

func setups() []setup {
	return []setup{
		{"the full set-up", nil, loadFull, []scenario{
			{"sum/top-100", reads(top, sumBoard)},
			{"sum/my-rank", reads(myRank, sumBoard)},
			{"sum/around-me", reads(aroundMe, sumBoard)},
			{"team/top-100", reads(top, teamBoard)},
			{"team/my-rank", reads(myRank, teamBoard)},
			{"team/around-me", reads(aroundMe, teamBoard)},
			{"sum/region", region},
			{"sum/friends", friends},
			{"sum/export", export},
			{"team/new-board", newBoard(teamBoard, `{"formula":"team","window":"all"}`)},
			{"team/refresh", refresh},
			{"full/console", console},
			{"sum/close", closing},
			{"full/start-up", startUp(sumBoard, teamBoard)},
			{"sum/top-100+writes", readsUnderWrites(top, sumBoard)},
			{"sum/my-rank+writes", readsUnderWrites(myRank, sumBoard)},
			{"sum/around-me+writes", readsUnderWrites(aroundMe, sumBoard)},
			{"team/top-100+writes", readsUnderWrites(top, teamBoard)},
			{"team/my-rank+writes", readsUnderWrites(myRank, teamBoard)},
			{"team/around-me+writes", readsUnderWrites(aroundMe, teamBoard)},
			{"sum/streams", streams},
			{"sum/visibility", visibility},
			{"sum/single-write", singleWrites(sumBoard)},
			{"team/single-write", singleWrites(teamBoard)},
			{"sum/batch", batches(sumBoard)},
			{"team/batch", batches(teamBoard)},
			{"team/my-team", myTeam},
		}},
		{"a sum board alone", nil, loadAlone, []scenario{
			{"alone/start-up", startUp(sumBoard)},
			{"alone/my-rank", reads(myRank, sumBoard)},
			{"alone/new-board", newBoard(sumBoard, `{"metric":"points","formula":"sum","window":"month"}`)},
			{"alone/import", importFile},
		}},
		{"a tree with no plantings", nil, loadTree, []scenario{
			{"history/fill", fillHistory},
		}},
		{"a sum board with Redis", (*stage).startRedis, loadOneEach, []scenario{
			{"reader/publish", publishing},
			{"reader/top-100", readerReads(top)},
			{"reader/my-rank", readerReads(myRank)},
			{"reader/around-me", readerReads(aroundMe)},
		}},
		{"a sum board with Kafka", (*stage).startKafka, loadOneEach, []scenario{
			{"kafka/ingest", kafkaBacklog},
		}},
		{"a board of holders on a chain", (*stage).startChain, loadHolders, []scenario{
			{"chain/index", chainBacklog},
		}},
	}
}

// loadFull gives every member a profile, a referrer, a planting and a score.
func loadFull(ctx context.Context, s *stage) error {
	return errors.Join(
		loadTree(ctx, s),
		s.send(ctx, s.Members, s.community.appendProfile),
		s.send(ctx, s.Members, s.community.everyoneScores(teamBoard)),
		loadSum(ctx, s, s.Members),
	)
}

func loadAlone(ctx context.Context, s *stage) error {
	return loadSum(ctx, s, s.Members*s.PerMember)
}

func loadOneEach(ctx context.Context, s *stage) error { return loadSum(ctx, s, s.Members) }

func loadSum(ctx context.Context, s *stage, events int) error {
	const definition = `{"metric":"points","formula":"sum","window":"all"}`
	if _, err := s.service.call(ctx, http.MethodPut, "/boards/"+sumBoard.slug, []byte(definition)); err != nil {
		return err
	}
	return s.send(ctx, events, s.community.everyoneScores(sumBoard))
}

func loadTree(ctx context.Context, s *stage) error {
	return s.send(ctx, s.Members-1, func(b []byte, i int) []byte { return s.community.appendReferral(b, i+1) })
}
