package store

import (
	"context"
	"fmt"

	"example.com/router/migrations"
)

func (db *DB) migrate(ctx context.Context) error {
	if pending, err := pendingMigrations(ctx, db); err != nil || len(pending) == 0 {
		return err
	}
	if _, err := db.ExecContext(ctx, "PRAGMA journal_mode = WAL"); err != nil {
		return err
	}
	return db.Update(ctx, func(tx *Tx) error {
		// Another process may have migrated while this one waited for the lock.
		pending, err := pendingMigrations(ctx, tx)
		if err != nil {
			return err
		}
		for _, m := range pending {
			statements, err := m.SQL()
			if err != nil {
				return err
			}
			statements += fmt.Sprintf("\nPRAGMA user_version = %d", m.Version)
			if _, err := tx.Exec(statements); err != nil {
				return fmt.Errorf("migrate to %s: %w", m.Name, err)
			}
		}
		return nil
	})
}

func pendingMigrations(ctx context.Context, q Querier) ([]migrations.Migration, error) {
	version, _, err := First(ctx, q, Column[int], "PRAGMA user_version")
	if err != nil {
		return nil, err
	}
	all := migrations.All()
	if latest := all[len(all)-1].Version; version > latest {
		return nil, fmt.Errorf("%w (format %d; this router reads up to %d)", ErrNewer, version, latest)
	}
	for len(all) > 0 && all[0].Version <= version {
		all = all[1:]
	}
	return all, nil
}
