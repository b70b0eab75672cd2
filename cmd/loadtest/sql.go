package main

import (
	"context"
	"errors"
	"fmt"
)

// teamsBySQL ranks a team board as a service without this one's engine would,
// and gives the number of members ranked and the best score.
const teamsBySQL = `
WITH RECURSIVE up (leader, referrer, planted) AS (
	SELECT id, referrer, planted FROM bare_members WHERE planted > 0 AND id > 0
	UNION ALL
	SELECT above.id, above.referrer, up.planted FROM up JOIN bare_members above ON above.id = up.referrer WHERE above.id > 0
), teams AS (
	SELECT referrer, sum(planted) AS size FROM up GROUP BY referrer, leader
), ranked AS (
	SELECT sum(size) - max(size) AS score, rank() OVER (ORDER BY sum(size) - max(size) DESC) AS place
	FROM teams GROUP BY referrer HAVING sum(size) > max(size)
)
SELECT count(*), (max(score) FILTER (WHERE place = 1))::bigint FROM ranked`

// newTeamBoard compares a new team board with one recursive query over a table
// that already holds each member's total. The query is quadratic in a deep tree.
func newTeamBoard(ctx context.Context, s *bench) (result, error) {
	r, err := newBoard(teamBoard, `{"formula":"team","window":"all"}`)(ctx, s)
	if err != nil || s.DatabaseURL == "" || s.Tree == "deep" {
		return r, err
	}
	c, want := s.community, s.community.ranking(teamBoard)
	_, made := s.db.Exec(ctx, `CREATE TABLE bare_members AS SELECT n::int - 1 AS id, referrer, planted
		FROM unnest($1::int[], $2::bigint[]) WITH ORDINALITY AS given (referrer, planted, n)`, c.referrer, c.planted)
	_, indexed := s.db.Exec(ctx, `ALTER TABLE bare_members ADD PRIMARY KEY (id)`)
	if err := errors.Join(made, indexed, s.vacuum(ctx)); err != nil {
		return r, err
	}
	var ranked, best int64
	took, err := timed(func() error { return s.db.QueryRow(ctx, teamsBySQL).Scan(&ranked, &best) })
	if err == nil && (ranked != int64(len(want.members)) || best != want.scores[want.leader]) {
		err = wrongReply(fmt.Sprintf("SQL ranks %d members, the best with %d", ranked, best))
	}
	r.note(fmt.Sprintf("recursive SQL takes %s, %s × as long", formatDuration(took), formatRatio(took.Seconds(), r.took.Seconds())))
	return r, err
}
