package chain

// window is how many blocks to ask for at once. It halves when a node refuses or
// truncates its reply, and otherwise follows how many logs the blocks hold.
type window struct{ size, ceiling int64 }

const maxWindow = 100_000

func newWindow() window { return window{size: 100, ceiling: maxWindow} }

func (w *window) refused(asked int64) { w.size, w.ceiling = max(1, asked/2), max(1, asked/2) }

// served raises the ceiling slowly, since a refusal may have had another cause.
func (w *window) served(asked int64, logs int) {
	w.ceiling = min(maxWindow, w.ceiling+w.ceiling/32+1)
	if asked == w.size || logs > stepLogs {
		w.size = max(1, min(2*w.size, w.ceiling, asked*stepLogs/int64(logs+1)))
	}
}
