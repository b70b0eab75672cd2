package main

import (
	"runtime/debug"
	"runtime/metrics"
	"time"
)

// paceCollector lets the heap grow by a quarter between collections, or by 32 MB
// if that is more. The boards hold almost no pointers, so a collection is cheap
// however large they are, and Go's default of doubling would only waste memory.
func paceCollector() {
	const headroom = 32 << 20
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	for percent, ticks := 0, time.Tick(100*time.Millisecond); ; <-ticks {
		metrics.Read(live)
		if wanted := max(25, int(100*headroom/max(live[0].Value.Uint64(), 4<<20))); wanted != percent {
			percent = wanted
			debug.SetGCPercent(percent)
		}
	}
}
