package main

// A step is one request, or one command line, that the width scenarios repeat.
// $member stands for a member drawn at random, $ref for one whose id needs no
// masking, $event for a stored event's id and $n for the number of the call.
type step struct {
	name, request, body string
	// holds is text that a right reply has. With ranked, it also has the member's
	// true rank and score on that board.
	holds  string
	ranked *board
	// asMember sends the member's token instead of an admin's.
	asMember bool
	member   string
	// before is a request that goes ahead of each call, untimed.
	before *step
	once   bool
}

const (
	aList    = `"displayPosition":1,`
	aPlanter = `{"id":"width-$event-$n","type":"score","userId":"$member","amount":1}`
)

// sharedSteps is the routes that a reader instance answers too.
var sharedSteps = []step{
	{name: "health", request: "GET /health", holds: `"ok"`},
	{name: "ready", request: "GET /health/ready", holds: `"ok"`},
	{name: "metrics", request: "GET /metrics", holds: "leaderboard_"},
	{name: "openapi", request: "GET /openapi.yaml", holds: "openapi:"},
	{name: "page", request: "GET /", holds: "<html"},
	{name: "index", request: "GET /leaderboard", holds: `"DAILY"`},
	{name: "top-100", request: "GET /leaderboard/daily?limit=100", holds: aList},
	{name: "my-rank", request: "GET /leaderboard/my-rank?board=points", asMember: true, ranked: &sumBoard},
	{name: "my-rank-all-boards", request: "GET /leaderboard/my-rank", asMember: true, ranked: &teamBoard},
	{name: "around-me", request: "GET /leaderboard/points/around-me", asMember: true, ranked: &sumBoard},
	{name: "around-me-50", request: "GET /leaderboard/daily/around-me?radius=50", asMember: true, ranked: &teamBoard},
}

// fullSteps is the other routes. Those that change ranks come after the reads
// that check them.
var fullSteps = []step{
	{name: "stream", request: "GET /leaderboard/daily/stream", holds: aList},
	{name: "province", request: "GET /leaderboard/points?province=P7", holds: aList},
	{name: "city-rank", request: "GET /leaderboard/my-rank?board=points&scope=city", asMember: true, holds: `"topPercent"`},
	{name: "dense", request: "GET /leaderboard/dense/around-me", asMember: true, holds: "$member"},
	{name: "earliest", request: "GET /leaderboard/first/around-me", asMember: true, holds: "$member"},
	{name: "rolling", request: "GET /leaderboard/streak", holds: aList},
	{name: "friends", request: "GET /leaderboard/points/friends", asMember: true, holds: "$member"},
	{name: "my-team", request: "GET /leaderboard/daily/my-team", asMember: true, holds: `"ownPlanting"`},
	{name: "like", request: "PUT /leaderboard/points/likes/$ref", asMember: true, holds: `"likedByMe":true`},
	{name: "likers", request: "GET /leaderboard/points/likes/$ref", asMember: true, holds: `"likers"`},
	{
		name: "unlike", request: "DELETE /leaderboard/points/likes/$ref", asMember: true, holds: `"likedByMe":false`,
		before: &step{request: "PUT /leaderboard/points/likes/$ref", asMember: true},
	},
	{name: "standing", request: "GET /leaderboard/points/users/$member", ranked: &sumBoard},
	{name: "standings-of-1000", request: "POST /leaderboard/points/users", body: `{"userIds":$members}`, ranked: &sumBoard},
	{name: "member", request: "GET /members/$member", holds: `"nickname"`},
	{name: "member-standings", request: "GET /members/$member/standings", ranked: &teamBoard},
	{name: "member-team", request: "GET /leaderboard/daily/users/$member/team", holds: `"ownPlanting"`},
	{name: "distribution", request: "GET /leaderboard/points/distribution", holds: `"count"`},
	{name: "periods", request: "GET /leaderboard/steps/periods", holds: `"CLOSED"`},
	{name: "past-top", request: "GET /leaderboard/steps?period=previous", holds: aList},
	{name: "past-rolling", request: "GET /leaderboard/streak?period=previous", holds: aList},
	{name: "past-team", request: "GET /leaderboard/daily/my-team?period=previous", asMember: true, holds: `"ownPlanting"`},
	{name: "final-rank", request: "GET /leaderboard/my-rank?board=final", asMember: true, ranked: &sumBoard},
	{name: "member-history", request: "GET /leaderboard/steps/users/$member/history", holds: `"CLOSED"`},
	{name: "export-ndjson", request: "GET /leaderboard/points/export", holds: "$member"},
	{name: "export-csv", request: "GET /leaderboard/points/export?format=csv", holds: "$member"},
	{name: "export-final", request: "GET /leaderboard/final/export", holds: "$member"},
	{name: "event", request: "GET /events/$event", holds: `"live":true`},
	{name: "event-totals", request: "GET /events/totals", holds: `"steps"`},
	{name: "ingest-limits", request: "GET /ingest", holds: `"maxEvents"`},
	{name: "published", request: "GET /published-events", holds: `"leaderboard.`},
	{name: "rejected", request: "GET /rejected-events", holds: `"totalCount":0`},
	{name: "retry", request: "POST /rejected-events/retry", body: `{"code":"referral_cycle"}`, holds: `"retried":0`},
	{name: "overview", request: "GET /overview", holds: `"members"`},
	{name: "audit", request: "GET /audit", holds: `"board.define"`},
	{name: "config", request: "GET /leaderboard/config", holds: `"displayLimit"`},
	{name: "boards", request: "GET /boards", holds: `"streak"`},
	{name: "board", request: "GET /boards/streak", holds: `"rolling"`},
	{name: "board-periods", request: "GET /boards/final/periods", holds: `"FINALIZED"`},
	{name: "accounts", request: "GET /virtual-accounts", holds: "placeholder"},
	{name: "account", request: "GET /virtual-accounts/$n", holds: "placeholder"},

	{name: "send-event", request: "POST /events", body: aPlanter, holds: `"accepted":1`},
	{name: "retract", request: "POST /events", body: `{"id":"undo-$n","type":"retraction","targetId":"width-$event-$n"}`, holds: `"accepted":1`,
		before: &step{request: "POST /events", body: aPlanter}},
	{name: "refresh", request: "POST /leaderboard/config/refresh", holds: `"periodsStored"`, before: &step{request: "POST /events", body: aPlanter}},
	{name: "switch", request: "POST /leaderboard/config/switch", body: `{"type":"weekly","enabled":true}`, holds: `"weeklyEnabled":true`},
	{name: "display-limit", request: "POST /leaderboard/config/display-limit", body: `{"limit":$n}`, holds: `"displayLimit":$n`},
	{name: "refresh-interval", request: "POST /leaderboard/config/refresh-interval", body: `{"minutes":1440}`, holds: "1440"},
	{name: "virtual-ranking", request: "POST /leaderboard/config/virtual-ranking", body: `{"enabled":true,"accountCount":100}`, holds: `"virtualAccountCount":100`},
	{name: "around-me-virtual", request: "GET /leaderboard/daily/around-me", asMember: true, holds: `"rankings"`},
	{name: "create-account", request: "POST /virtual-accounts", body: `{"displayName":"Seat $n","maxScore":9}`, holds: "Seat $n"},
	{name: "edit-account", request: "PATCH /virtual-accounts/$n", body: `{"displayName":"Seat $n"}`, holds: "Seat $n"},
	{name: "delete-account", request: "DELETE /virtual-accounts/$n"},
	{name: "generate-1000-accounts", request: "POST /virtual-accounts/generate", body: `{"count":1000,"minScore":1,"maxScore":9}`, holds: "placeholder", once: true},
	{name: "define-board", request: "PUT /boards/extra", body: `{"metric":"steps","formula":"sum","window":"all"}`, holds: `"extra"`, once: true},
	{name: "delete-board", request: "DELETE /boards/extra", once: true, before: &step{request: "PUT /boards/extra", body: `{"metric":"steps","formula":"sum","window":"all"}`}},
	{name: "revise", request: "POST /boards/final/periods/season/revise", holds: `"revision":2`, once: true},
	{name: "unhide", request: "DELETE /members/$member/hidden", before: &step{request: "PUT /members/$member/hidden"}},
	{name: "hide", request: "PUT /members/$member/hidden"},
	{name: "final-rank-after-hiding", request: "GET /leaderboard/my-rank?board=final", asMember: true, holds: `"FINALIZED"`},
	{name: "past-top-after-hiding", request: "GET /leaderboard/steps?period=previous", holds: aList},
	{name: "refresh-after-hiding", request: "POST /leaderboard/config/refresh", holds: `"periodsStored"`, once: true},
	{name: "erase", request: "DELETE /members/$member"},
	{name: "verify", request: "POST /maintenance/verify", holds: `"ok":true`, once: true},
	{name: "rebuild", request: "POST /maintenance/rebuild", holds: `"periodsRepaired":0`, once: true},
}

// commandSteps leaves out verify and rebuild, which only call the routes above.
// $file is a CSV file with a score for each member.
var commandSteps = []step{
	{name: "version", request: "version", holds: "leaderboard"},
	{name: "token", request: "token --sub $member", holds: "eyJ"},
	{name: "migrate", request: "migrate", holds: "up to date"},
	{name: "health", request: "health"},
	{name: "export", request: "export points --output $file.out", holds: "entries:", once: true},
	{name: "import", request: "import $file --type score", holds: "refused: 0", once: true},
}
