package cli

import (
	"runtime/debug"
	"runtime/metrics"
	"time"
)

// tuneGC lets the heap grow by 16 MB between collections, and by a quarter
// of whatever is live beyond 100 MB. The boards hold almost no pointers, so a
// collection is cheap however large they are, and Go's default of doubling would
// only waste memory.
func tuneGC() {
	sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	for percent, ticks := 0, time.Tick(100*time.Millisecond); ; <-ticks {
		metrics.Read(sample)
		liveMB := max(4, int(sample[0].Value.Uint64()>>20))
		if wanted := 100 * (16 + max(0, liveMB-100)/4) / liveMB; wanted != percent {
			percent = wanted
			debug.SetGCPercent(percent)
		}
	}
}
