package erasure_test

import (
	"encoding/json"
	"strings"
	"testing"

	"leaderboard/internal/domain/erasure"
	"leaderboard/internal/domain/event"
)

var of42 = erasure.Policy{Erased: func(id event.MemberID) bool { return id == "42" }}

// check takes messages in which <text> marks what must be blanked.
func check(t *testing.T, policy erasure.Policy, messages ...string) {
	t.Helper()
	for _, marked := range messages {
		var want strings.Builder
		for part := range strings.SplitSeq(marked, ">") {
			kept, _, blanked := strings.Cut(part, "<")
			want.WriteString(kept)
			if blanked {
				want.WriteString(`""`)
			}
		}
		if got := policy.Blank(strings.NewReplacer("<", "", ">", "").Replace(marked)); got != want.String() {
			t.Errorf("\n got %s\nwant %s", got, &want)
		}
	}
}

func TestAnErasedMembersProfileIsBlankedUnderAnyName(t *testing.T) {
	check(t, of42,
		`{"id":"e1","type":"score","userId":"42","amount":5,"userName":<"Quill">,"level":3}`,
		`{"type":"referral","userId":"7","nickname":"Bob","referrerId":42,"referrerNickname":<"Quill">}`,
		`{"user_id":"\u0034\u0032","nickname":<"Q \"the\" Quill">,"cityCode":<440300>,"occurred_at":"2026-01-01T00:00:00Z"}`,
		`{"user":{"name":<"Quill">,"id":42},"aliases":[<"Q">,{"text":<"Quill">}]}`,
		`{"users":[{"id":42,"name":<"Quill">},{"id":7,"name":"Bob"}]}`,
		`[{"userId":"7","nickname":"Bob"},{"userId":"42","nickname":<"Quill">},{"userId":"8","note":"kept"`,
		`{"events":[{"userId":"42","bio":<"Quill">},{"userId":"7","bio":"kept"}]}`,
		`{"userId":"42","nickname":<"Qui>`,
		`{'userId': '42', 'nickname': <'Quill'>}`,
		`userId=42&nickname=<Quill Feather>&amount=3`,
		"42,<Quill>,5\n7,Bob,6",
		"<profile 42 Quill>",
	)
}

func TestOtherMembersMessagesStayAsTheyAre(t *testing.T) {
	check(t, of42,
		`{"type":"profile","userId":"420","nickname":"Bob"`,
		`{"id":"42","type":"profile","userId":"7","nickname":"42","amount":42,"level":42,"note":"kept"}`,
		`{"id":"e1","type":"referral","userId":"42","referrerId":"7","replaces":"e0","occurredAt":"2026-01-01T00:00:00Z"}`,
		"profile 420 142 4.42 x-42 Bob", "", "{not json\x00\xff",
	)
}

func TestAKnownNicknameIsBlankedWithoutItsID(t *testing.T) {
	policy := of42
	policy.Cards = []event.Card{{Nickname: "Quill"}}
	check(t, policy,
		`{"userId":"7","referrerNickname":<"Quill">,"note":<"sent by Quill today">,"other":"Quillon"}`,
		`{"user_id":<"Quill">,"amount":1}`,
		`{"type":"profile","userId":"7","nickname":"Quill"}`,
		`{"type":"score","userId":"Quill","metric":"Quill"}`,
	)
}

func TestJSONInsideATextIsBlankedToo(t *testing.T) {
	got := of42.Blank(`{"body":"{\"userId\":42,\"nickname\":\"Quill\"}"}`)
	if want := `{"body":"{\"userId\":42,\"nickname\":\"\"}"}`; got != want {
		t.Errorf("\n got %s\nwant %s", got, want)
	}
}

func FuzzBlankingKeepsJSONValid(f *testing.F) {
	f.Add(`[{"userId":42,"a":[1,"x",{"name":null}],"b":"{\"uid\":42,\"c\":\"d\"}"}]`)
	f.Fuzz(func(t *testing.T, message string) {
		if got := of42.Blank(message); json.Valid([]byte(message)) && !json.Valid([]byte(got)) {
			t.Errorf("%q became %q", message, got)
		}
	})
}
