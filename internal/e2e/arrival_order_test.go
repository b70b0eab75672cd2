package e2e

import (
	"fmt"
	"testing"

	"github.com/twmb/franz-go/pkg/kgo"

	"leaderboard/internal/testkit/naive"
)

func TestUndatedKafkaMessagesWithOneTimestampCountInOffsetOrder(t *testing.T) {
	onBothStores(t, func(t *testing.T, site *site) {
		b := anyBroker(t)
		// Each id is less than the one before it.
		produce := func(amounts ...int) {
			var records []*kgo.Record
			for _, amount := range amounts {
				record := kgo.StringRecord(fmt.Sprintf(`{"id":"m%d","type":"score","metric":"rating","userId":"A","amount":%d}`, 9-amount, amount))
				record.Timestamp = instant("2026-03-10T12:00:00Z")
				records = append(records, record)
			}
			b.write(records...)
		}
		s := site.withKafka(b)
		s.define("rating", naive.Board{Metric: "rating", Formula: "latest", Window: "all"})
		produce(1, 2, 3)
		s.comesToShow("rating", "1:A=3")
		produce(4)
		s.comesToShow("rating", "1:A=4")
		s = s.restart()
		produce(5, 6)
		s.comesToShow("rating", "1:A=6")
	})
}

func TestChainEventsOfOneSecondCountInChainOrder(t *testing.T) {
	onBothStores(t, func(t *testing.T, site *site) {
		node := startAnvil(t)
		node.call("anvil_setBlockTimestampInterval", 0)
		node.mine(7)
		for tokens := 1; tokens <= 11; tokens++ {
			node.transfer(0, 1, fmt.Sprint(tokens))
		}
		node.transfer(0, 5, "20")
		node.transfer(0, 4, "20")
		node.mine(1)
		s := site.start("--chain-config=" + chainConfig(t, "holders", "", []string{node.url}))
		s.define("last", naive.Board{Metric: "balance", Formula: "latest", Window: "all", Ties: "earliest"})
		s.comesToList("last", "1:5=20 2:4=20 3:1=11")

		// Blocks 9 and 10 have the time of block 8, and are read one by one.
		node.transfer(0, 3, "20")
		node.transfer(0, 1, "12")
		node.mine(1)
		s.comesToList("last", "1:5=20 2:4=20 3:3=20 4:1=12")
		node.transfer(0, 1, "13")
		node.transfer(0, 2, "20")
		node.mine(1)
		const want = "1:5=20 2:4=20 3:3=20 4:2=20 5:1=13"
		s.comesToList("last", want)

		t.Run("read in one range", func(t *testing.T) {
			together := sqliteSite(t).start("--chain-config=" + chainConfig(t, "holders", "", []string{node.url}))
			together.define("last", naive.Board{Metric: "balance", Formula: "latest", Window: "all", Ties: "earliest"})
			together.comesToList("last", want)
		})
	})
}
