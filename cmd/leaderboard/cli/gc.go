package cli

import (
	"runtime/debug"
	"runtime/metrics"
	"time"

	"leaderboard/internal/domain/event"
)

// tuneGC lets the heap grow between collections by what a collection costs: 16 MB, plus
// the memory that holds pointers, plus a twentieth of whatever is live beyond 100 MB. The
// boards, and an import's hashes, hold almost no pointers, so Go's default of doubling
// would only waste memory.
func tuneGC() {
	samples := []metrics.Sample{{Name: "/gc/heap/live:bytes"}, {Name: "/gc/scan/heap:bytes"}}
	for percent, ticks := 0, time.Tick(100*time.Millisecond); ; <-ticks {
		metrics.Read(samples)
		liveMB, scannedMB := max(4, int(samples[0].Value.Uint64()>>20)), int(samples[1].Value.Uint64()>>20)
		if wanted := 100 * (16 + min(scannedMB, liveMB/4) + max(0, liveMB-100)/20) / liveMB; wanted != percent {
			percent = wanted
			debug.SetGCPercent(percent)
		}
	}
}

// freeAfterLoading gives back the memory that reading a log needed, unless it was short.
func freeAfterLoading(entries event.Position) {
	const short = 50_000
	if entries > short {
		debug.FreeOSMemory()
	}
}
