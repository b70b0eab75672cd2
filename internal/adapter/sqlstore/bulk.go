package sqlstore

// bulk is rows to insert, given column by column.
type bulk struct {
	table   string
	count   int
	columns []column
	// onConflict is the clause that ends the statement, if any.
	onConflict string
}

// column holds its values in whichever of the slices is not nil.
type column struct {
	name    string
	numbers []int64
	texts   []string
	blobs   [][]byte
	// cast is the Postgres type of a column that is not of the type that it is given as.
	cast string
	// nullable stores 0 or the empty string as NULL.
	nullable bool
}

func values[T int64 | string | []byte](count int, at func(i int) T) []T {
	made := make([]T, count)
	for i := range made {
		made[i] = at(i)
	}
	return made
}

func (b *bulk) numbers(name string, at func(i int) int64) *column {
	return b.add(column{name: name, numbers: values(b.count, at)})
}

// flags stores true as 1 and false as 0.
func (b *bulk) flags(name string, at func(i int) bool) *column {
	return b.numbers(name, func(i int) int64 {
		if at(i) {
			return 1
		}
		return 0
	})
}

func (b *bulk) texts(name string, at func(i int) string) *column {
	return b.add(column{name: name, texts: values(b.count, at)})
}

func (b *bulk) blobs(name string, at func(i int) []byte) {
	b.add(column{name: name, blobs: values(b.count, func(i int) []byte {
		if blob := at(i); blob != nil {
			return blob
		}
		return []byte{} // nil would be NULL
	})})
}

func (b *bulk) add(c column) *column {
	b.columns = append(b.columns, c)
	return &b.columns[len(b.columns)-1]
}

// orNull wraps the SQL for one of c's values.
func (c *column) orNull(value string) string {
	switch {
	case !c.nullable:
		return value
	case c.numbers != nil:
		return "NULLIF(" + value + ", 0)"
	}
	return "NULLIF(" + value + ", '')"
}
