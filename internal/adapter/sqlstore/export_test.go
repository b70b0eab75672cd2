package sqlstore

import "context"

// Exec lets a test change a row behind the repositories' backs.
func (db *DB) Exec(ctx context.Context, statement string) error {
	return db.session().exec(ctx, statement)
}
