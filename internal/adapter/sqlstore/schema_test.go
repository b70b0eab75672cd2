package sqlstore_test

import (
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"leaderboard/internal/adapter/sqlstore"
)

// Each query describes its schema in the same words: a line for each column, and
// one for each key or index. The migrator's own table is left out.
const (
	// An integer primary key in SQLite cannot be null, though it does not say so,
	// and has no index.
	describeSQLite = `
		WITH t AS (SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT LIKE 'sqlite_%' AND name NOT LIKE 'goose_%')
		SELECT t.name || '.' || c.name || CASE WHEN c."notnull" OR c.pk > 0 THEN ' not null' ELSE '' END
		FROM t, pragma_table_info(t.name) c
		UNION ALL
		SELECT t.name || ' primary key (' || group_concat(c.name, ',' ORDER BY c.pk) || ')'
		FROM t, pragma_table_info(t.name) c WHERE c.pk > 0 GROUP BY t.name
		UNION ALL
		SELECT t.name || CASE WHEN i."unique" THEN ' unique (' ELSE ' index (' END || group_concat(c.name, ',' ORDER BY c.seqno) || ')'
			|| CASE WHEN i.partial THEN ' partial' ELSE '' END
		FROM t, pragma_index_list(t.name) i, pragma_index_info(i.name) c WHERE i.origin <> 'pk' GROUP BY t.name, i.name`
	describePostgres = `
		WITH t AS (SELECT oid, relname FROM pg_class WHERE relkind = 'r' AND relnamespace = current_schema()::regnamespace AND relname NOT LIKE 'goose_%')
		SELECT t.relname || '.' || c.attname || CASE WHEN c.attnotnull THEN ' not null' ELSE '' END
		FROM t JOIN pg_attribute c ON c.attrelid = t.oid WHERE c.attnum > 0 AND NOT c.attisdropped
		UNION ALL
		SELECT t.relname || CASE WHEN i.indisprimary THEN ' primary key (' WHEN i.indisunique THEN ' unique (' ELSE ' index (' END
			|| (SELECT string_agg(attname, ',' ORDER BY attnum) FROM pg_attribute WHERE attrelid = i.indexrelid) || ')'
			|| CASE WHEN i.indpred IS NULL THEN '' ELSE ' partial' END
		FROM t JOIN pg_index i ON i.indrelid = t.oid`
)

func TestBothSchemasHaveTheSameTablesColumnsNullabilityAndKeys(t *testing.T) {
	schemas := map[string][]string{}
	onBoth(t, func(t *testing.T, db *sqlstore.DB) {
		query := describeSQLite
		if isPostgres(t) {
			query = describePostgres
		}
		rows, err := db.Pool().QueryContext(t.Context(), query)
		must(t, err)
		defer rows.Close()
		for rows.Next() {
			var line string
			must(t, rows.Scan(&line))
			schemas[query] = append(schemas[query], line)
		}
		must(t, rows.Err())
		slices.Sort(schemas[query])
		for _, line := range []string{"event_index.chunk", "event_log.body not null", "event_index primary key (id)", "rejected_events unique (source,origin)"} {
			if !slices.Contains(schemas[query], line) {
				t.Errorf("the description lacks %q", line)
			}
		}
	})
	if len(schemas) < 2 {
		t.Skip("needs both databases")
	}
	if diff := cmp.Diff(schemas[describeSQLite], schemas[describePostgres]); diff != "" {
		t.Errorf("-SQLite +Postgres:\n%s", diff)
	}
}
