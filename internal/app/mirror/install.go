package mirror

import (
	"context"
	"crypto/rand"
	"errors"
	"log/slog"
	"slices"

	"leaderboard/internal/app/store"
)

// Install names one database's keys in Redis, so that several can share it.
type Install string

const installCursor = "reader-install"

// InstallOf returns a database's name, which is empty until it first publishes.
func InstallOf(ctx context.Context, cursors store.Cursors) (Install, error) {
	name, err := cursors.Get(ctx, installCursor)
	return Install(name), err
}

// outsideLog reports that a mark is from another history of the log: one that a
// restore has undone, or that of a clone of the database.
func outsideLog(ctx context.Context, log store.Log, mark store.Mark) bool {
	_, err := log.After(ctx, mark, 0)
	return errors.Is(err, store.ErrDiverged)
}

// published returns the install's name and manifest, as fetch does.
func (p *Publisher) published(ctx context.Context, known *manifest) (Install, *manifest, error) {
	install, err := InstallOf(ctx, p.db.Tables().Cursors)
	if err != nil {
		return install, known, err
	}
	m, err := fetch(ctx, p.copy, install, known)
	return install, m, err
}

// claim returns the name to publish under, and the manifest to replace. A clone
// of a database has the original's name, so whichever of them finds the other's
// manifest there leaves it alone and takes a new name. It needs the lease.
func (p *Publisher) claim(ctx context.Context) (Install, *manifest, error) {
	install, old, err := p.published(ctx, &manifest{})
	if err != nil || install != "" && !outsideLog(ctx, p.db.Tables().Log, old.Mark) {
		return install, old, err
	}
	if install != "" {
		p.log.WarnContext(ctx, "the copy in Redis is from a clone of this database, or from before a restore; publishing under a new name", "install", install)
	}
	install = Install(rand.Text())
	return install, &manifest{}, p.db.Locked(ctx, func(tx store.Tables) error { return tx.Cursors.Set(ctx, installCursor, string(install)) })
}

// sharingWarning warns once of each other install that uses the same Redis,
// which may be a mistake in REDIS_URL or DATABASE_URL.
type sharingWarning struct {
	copy   Store
	log    *slog.Logger
	warned []Install
}

// check reads the database's name after Redis's list, so that it cannot be the older.
func (w *sharingWarning) check(ctx context.Context, cursors store.Cursors) {
	installs, redisErr := w.copy.Installs(ctx)
	own, err := InstallOf(ctx, cursors)
	if redisErr != nil || err != nil {
		return // health reports an outage
	}
	for _, other := range installs {
		if other != own && !slices.Contains(w.warned, other) {
			w.warned = append(w.warned, other)
			w.log.WarnContext(ctx, "another install uses this Redis, and its copy is ignored; if that is not meant, check REDIS_URL and DATABASE_URL", "install", own, "other", other)
		}
	}
}
