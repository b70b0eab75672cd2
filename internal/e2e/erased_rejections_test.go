package e2e

import (
	"strings"
	"testing"

	"github.com/twmb/franz-go/pkg/kgo"
)

func TestErasingBlanksRejectedMessagesAndKeepsEverythingElseInThem(t *testing.T) {
	messages := []string{
		`{"type":"profile","userId":"420","nickname":"Marigold"`,
		`{"id":"a","type":"score","userId":"42","amount":1,"userName":"Quillfeather"}`,
		`{"id":"b","type":"referral","userId":"7","referrerId":"42","referrerNickname":"Quillfeather"}`,
		`{"id":"c","type":"profile","user_id":42,"nickname":"Quillfeather"}`,
		`[{"id":"d","type":"profile","userId":"42","nickname":"Quillfeather"},{"id":"e","type":"profile","userId":"8","nickname":"Bob"}`,
	}
	onBothStores(t, func(t *testing.T, site *site) {
		b := anyBroker(t)
		s := site.withKafka(b)
		first := referred("B", "A")
		s.send(first, named("42", "Quillfeather"))
		var want []string
		arrive := func(moveID string) {
			for _, message := range messages {
				b.write(kgo.StringRecord(message))
			}
			move := `{"id":"` + moveID + `","type":"referral","userId":"B","referrerId":"42"}`
			b.write(kgo.StringRecord("[" + messages[1] + "," + move + "]"))
			want = append(append(want, messages...), messages[1], move)
			eventually(t, "all are rejected", func() bool { return len(s.rejections()) == len(want) })
		}
		arrive("before")
		s.admin("DELETE", "/members/42", "")
		arrive("after")

		held := s.rejections()
		same(t, "rejections", len(held), len(want))
		for i, rejection := range held {
			same(t, "payload", rejection.Payload, strings.ReplaceAll(want[len(want)-1-i], "Quillfeather", ""))
		}
		same(t, "columns that hold the nickname", s.columnsHolding("Quillfeather"), "")
		s.send(retracted(first))
		s.admin("POST", "/rejected-events/retry", `{"code":"referrer_conflict"}`)
		same(t, "B's referrer", decoded[struct{ ReferrerID string }](s.admin("GET", "/members/B", "")).ReferrerID, "42")
	})
}
