package main

import (
	"bytes"
	"fmt"

	"leaderboard/internal/testkit"
)

// A wrongReply arrived whole, so its connection can go on, but does not count.
type wrongReply string

func (w wrongReply) Error() string { return "wrong reply, " + string(w) }

// An expectation is what a right reply holds. Checking one is a few vector
// scans, where decoding the JSON would cost more than serving it.
type expectation struct {
	objects     int    // JSON objects in the reply, nested ones included; 0 for any number
	member      []byte // text that marks a member's entry, if not nil
	rank, score int64  // that member's figures, if not 0
}

// objectsInList counts the objects of a list: the list, its period and its entries.
func objectsInList(entries int) int { return 2 + entries }

func (e *expectation) matches(body []byte) bool {
	if e.objects > 0 && bytes.Count(body, []byte("{")) != e.objects {
		return false
	}
	at := bytes.Index(body, e.member)
	if at < 0 || e.rank == 0 {
		return at >= 0
	}
	if e.objects > 0 {
		body, _, _ = bytes.Cut(body[bytes.LastIndexByte(body[:at], '{')+1:], []byte("}"))
	}
	return number(body, `"rank":`) == e.rank && number(body, `"effectiveScore":`) == e.score
}

// expect describes a reply that shows a member's true rank and score.
func (r ranking) expect(member, objects int) expectation {
	return expectation{objects: objects, member: r.appendMember(nil, member), rank: r.rank(member), score: r.scores[member]}
}

// listLedBy describes a list whose first entry has that score. Its id may be masked.
func listLedBy(score int64, objects int) expectation {
	return expectation{objects: objects, member: []byte(`"displayPosition":1,`), rank: 1, score: score}
}

// number returns the digits that follow the first key in text, or 0.
func number(text []byte, key string) int64 {
	_, digits, _ := bytes.Cut(text, []byte(key))
	var n int64
	for _, digit := range digits {
		if digit < '0' || digit > '9' {
			break
		}
		n = 10*n + int64(digit-'0')
	}
	return n
}

// hasNumber checks one numeric field of a reply.
func hasNumber(field string, want int) func(body []byte) bool {
	key := `"` + field + `":`
	return func(body []byte) bool { return number(body, key) == int64(want) }
}

// contains checks that a reply has some text in it.
func contains(text string) func(body []byte) bool {
	return (&expectation{member: []byte(text)}).matches
}

// check returns the failure of a call, or a wrongReply if right refuses its body.
func check(reply testkit.Reply, right func(body []byte) bool) error {
	if reply.Err == nil && !right(reply.Body) {
		return wrongReply(fmt.Sprintf("%.500s", reply.Body))
	}
	return reply.Err
}
