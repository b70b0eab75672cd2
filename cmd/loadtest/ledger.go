package main

// These are timed one call at a time, on the log that has many events for each member.
var (
	memberEvents = step{name: "member-events", request: "GET /members/$member/events", contains: `"userId":"$member"`}
	memberSearch = step{name: "member-search", request: "GET /members?q=$member", contains: `"userId":"$member"`}
	explanation  = step{name: "explain", request: "GET /leaderboard/points/users/$member/explain", contains: `"counts":true`}
)
