package member

import "runtime"

// Prefetch brings the values of a Batch of members into the processor's cache. It waits for
// many misses at once, where using the values would meet them one by one.
func (c *Column[T]) Prefetch(members []Number) {
	var values [Batch]T
	for i, m := range members {
		if page := int(m / pageSize); page < len(c.pages) && c.pages[page] != nil {
			values[i%Batch] = c.pages[page][m%pageSize]
		}
	}
	runtime.KeepAlive(&values) // or the reads would be compiled away
}

// Prefetch is Column.Prefetch.
func (a *Amounts) Prefetch(members []Number) { a.narrow.Prefetch(members) }
