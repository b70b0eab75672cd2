package sqlstore

import "context"

type cursors struct{ session }

func (s cursors) Get(ctx context.Context, name string) (string, error) {
	return scalar[string](ctx, s.session, `SELECT value FROM cursors WHERE name = $1`, name)
}

func (s cursors) Set(ctx context.Context, name, value string) error {
	return s.exec(ctx, `INSERT INTO cursors (name, value) VALUES ($1, $2) ON CONFLICT (name) DO UPDATE SET value = $2`, name, value)
}
