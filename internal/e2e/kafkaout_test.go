package e2e

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/twmb/franz-go/pkg/kmsg"
)

// messageSchema returns a check of a message against a schema in api/.
func messageSchema(name string) func(message string) error {
	compiler := jsonschema.NewCompiler()
	compiler.AssertFormat()
	schema := compiler.MustCompile("../../api/" + name + ".schema.json")
	return func(message string) error {
		return schema.Validate(sure(jsonschema.UnmarshalJSON(strings.NewReader(message))))
	}
}

// matchesOutbox checks that the topic holds the outbox's very objects, each
// under its board's key and in order for that key. It returns their types.
func (b *broker) matchesOutbox(s *server) string {
	b.t.Helper()
	outbox := decoded[struct{ Events []json.RawMessage }](s.admin("GET", "/published-events", "")).Events
	schema, latest, partitions, types := messageSchema("published-event"), map[string]int{}, map[string]int32{}, map[string]bool{}
	for _, r := range b.relayed(len(outbox)) {
		var e outboxEvent
		b.must(json.Unmarshal(r.Value, &e))
		b.must(schema(string(r.Value)))
		key := string(r.Key)
		same(b.t, "message", string(r.Value), string(outbox[e.Position-1]))
		same(b.t, "key", key, cmp.Or(e.Data.Type, e.Data.ConfigKey))
		if e.Position < latest[key] || latest[key] > 0 && partitions[key] != r.Partition {
			b.t.Errorf("%s: position %d in partition %d follows %d in %d", key, e.Position, r.Partition, latest[key], partitions[key])
		}
		latest[key], partitions[key], types[strings.TrimPrefix(e.Type, "leaderboard.")] = e.Position, r.Partition, true
	}
	return strings.Join(slices.Sorted(maps.Keys(types)), " ")
}

func (s *server) outboxBacklog() int {
	return decoded[struct{ OutboxBacklog int }](s.admin("GET", "/overview", "")).OutboxBacklog
}

func TestEveryKindOfPublishedEventReachesKafka(t *testing.T) {
	onBothStores(t, func(t *testing.T, site *site) {
		b := anyBroker(t)
		s := site.withKafka(b)
		s.send(append(leaders("A=5 <B>=3"), scored("A", "1.5"))...)
		s.refresh()
		s.send(leaders("C=4")...)
		s.configure("display-limit", `{"limit":7}`)
		s.refresh()
		s.setClock("2026-03-13T00:01:00Z")
		s.comesToFinalize("2026-03-11")
		s.hide("C")
		s.admin("POST", "/boards/daily/periods/2026-03-11/revise", "")
		same(t, "types", b.matchesOutbox(s), "config.updated period.finalized period.revised ranking.changed refreshed")
		eventually(t, "the backlog is gone", func() bool { return s.outboxBacklog() == 0 })
	})
}

func TestPublishedEventsWaitForKafkaAndAnotherInstanceSendsThem(t *testing.T) {
	site, b := postgresSite(t), ownBroker(t)
	allow := b.refuse(kmsg.Produce)
	first, second := site.withKafka(b), site.start(b.flags()...)
	for round := range 3 {
		first.send(leaders(fmt.Sprintf("M%d=%d", round, round+1))...)
		first.refresh()
	}
	waiting := len(first.published(""))
	eventually(t, "all of them wait", func() bool { return first.outboxBacklog() == waiting })
	first.stop()
	allow()
	same(t, "types", b.matchesOutbox(second), "ranking.changed refreshed")
}
