package reasoningbank

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"
	"time"

	"example.com/router/store"
	"example.com/router/trajectories"
	"example.com/router/trajectories/project"
)

// A project is a repository, and is named by the path of its root. The bank notes
// which repository it last saw at each root. When that repository turns up
// somewhere else, the project is renamed after its new root. When another takes
// its path, the project is renamed out of the way, and waits to be found again.

const (
	repositoryState = "repository:" // and the project

	// lineageTimeout is how long git may take to walk a history.
	lineageTimeout = 3 * time.Second
)

// A repository is what the bank knows a project by.
type repository struct {
	project string

	Created time.Time `json:"created,omitzero"` // see [project.Created]
	Marks   []string  `json:"marks,omitempty"`  // see [project.Lineage.Marks]
}

// hasLeft reports whether the repository is no longer at its project's root.
func (r repository) hasLeft() bool {
	return r.Created.IsZero() || !r.Created.Equal(project.Created(r.project))
}

func scanRepository(rows *sql.Rows) (r repository, err error) {
	var name string
	var value sql.RawBytes
	if err := rows.Scan(&name, &value); err != nil {
		return r, err
	}
	if err := json.Unmarshal(value, &r); err != nil {
		return r, fmt.Errorf("%w: state %s: %w", store.ErrDamaged, name, err)
	}
	r.project = strings.TrimPrefix(name, repositoryState)
	return r, nil
}

func loadRepository(ctx context.Context, q store.Querier, root string) (repository, bool, error) {
	return store.First(ctx, q, scanRepository, `SELECT name, value FROM state WHERE name = ?`, repositoryState+root)
}

// findDeparted returns the repository, among those that have left their roots, that
// was created at a given time, or else the newest that shares a lineage.
func findDeparted(
	ctx context.Context, q store.Querier, created time.Time, l project.Lineage,
) (repository, bool, error) {
	all, err := store.All(ctx, q, scanRepository, `SELECT name, value FROM state `+whereNameStarts, repositoryState)
	if err != nil {
		return repository{}, false, err
	}
	slices.SortFunc(all, func(a, b repository) int { return b.Created.Compare(a.Created) })
	moved := func(r repository) bool { return r.Created.Equal(created) && r.hasLeft() }
	copied := func(r repository) bool { return l.HasAny(r.Marks) && r.hasLeft() }
	for _, matches := range []func(repository) bool{moved, copied} {
		if i := slices.IndexFunc(all, matches); i >= 0 {
			return all[i], true, nil
		}
	}
	return repository{}, false, nil
}

// ProjectFor returns the name under which to look up what the bank knows of the
// folder at root. That is root itself, unless something has changed there since the
// last [Bank.Claim]. It starts no process and takes no lock, so a prompt can afford it.
func (b *Bank) ProjectFor(ctx context.Context, root string) (string, error) {
	created := project.Created(root)
	known, isKnown, err := loadRepository(ctx, b.db, root)
	if err != nil || known.Created.Equal(created) || isMissing(root) {
		return root, err
	}
	if !created.IsZero() {
		moved, found, err := findDeparted(ctx, b.db, created, project.Lineage{})
		if err != nil || found {
			return moved.project, err
		}
	}
	if isKnown {
		return root + "@unclaimed", nil // a name with no records
	}
	return root, nil
}

// Claim makes root the name of the project of the repository that is there now.
// If that repository was moved, copied or cloned from one that is gone, the
// project follows it. If it has taken the path of another, it starts empty. Call
// Claim before storing anything in a project. It runs git and writes to the bank
// only if something has changed at root.
func (b *Bank) Claim(ctx context.Context, root string) error {
	if changed, err := b.hasChanged(ctx, root); err != nil || !changed {
		return err
	}
	return b.identify(ctx, root)
}

// TryClaim is like [Bank.Claim], but gives [store.ErrBusy] rather than wait for another writer.
func (b *Bank) TryClaim(ctx context.Context, root string) error {
	if changed, err := b.hasChanged(ctx, root); err != nil || !changed {
		return err
	}
	if err := b.db.CheckUnlocked(ctx); err != nil {
		return err
	}
	return b.identify(ctx, root)
}

// hasChanged reports whether the folder at root is other than the bank last saw it.
// One that is gone has not changed, so that its records can still be named by it.
func (b *Bank) hasChanged(ctx context.Context, root string) (bool, error) {
	// Another process may have renamed a project since this one last looked.
	if err := b.loadMoves(ctx, b.db); err != nil {
		return false, err
	}
	known, _, err := loadRepository(ctx, b.db, root)
	if err != nil {
		return false, err
	}
	return !known.Created.Equal(project.Created(root)) && !isMissing(root), nil
}

// identify asks git which repository is at root, and files it in the bank.
func (b *Bank) identify(ctx context.Context, root string) error {
	created := project.Created(root)
	var lineage project.Lineage
	if !created.IsZero() {
		limited, cancel := context.WithTimeout(ctx, lineageTimeout)
		defer cancel()
		lineage = project.ReadLineage(limited, root)
	}
	if err := b.Update(ctx, func(tx *Tx) error { return tx.claim(root, created, lineage) }); err != nil {
		return fmt.Errorf("note which repository is at %s: %w", root, err)
	}
	return b.loadMoves(context.WithoutCancel(ctx), b.db)
}

func (tx *Tx) claim(root string, created time.Time, lineage project.Lineage) error {
	known, isKnown, err := loadRepository(tx.ctx, tx, root)
	if err != nil {
		return err
	}
	isSame := isKnown && (known.Created.Equal(created) || lineage.HasAny(known.Marks))
	if isKnown && !isSame {
		if err := tx.setAside(root); err != nil {
			return err
		}
	}
	if created.IsZero() {
		return nil // a plain folder is known by its path alone
	}
	if !isSame {
		if known, err = tx.followMove(root, created, lineage); err != nil {
			return err
		}
	}
	now := repository{Created: created, Marks: lineage.Marks()}
	if len(now.Marks) == 0 {
		now.Marks = known.Marks
	}
	return tx.SaveCursor(repositoryState+root, now)
}

// followMove gives root the project of a departed repository that is the one there
// now, and returns what was known of it. A root that has records keeps to those.
func (tx *Tx) followMove(root string, created time.Time, lineage project.Lineage) (repository, error) {
	moved, found, err := findDeparted(tx.ctx, tx, created, lineage)
	if err != nil || !found {
		return repository{}, err
	}
	inUse, _, err := store.First(tx.ctx, tx, store.Column[bool],
		`SELECT count(*) > 0 FROM shelves WHERE project = ?`, root)
	if err != nil || inUse {
		return repository{}, err
	}
	return moved, tx.renameProject(moved.project, root)
}

// claimAll claims every project that has records, and tries again to learn the
// marks of those that have none, such as a repository that had no commit yet.
func (b *Bank) claimAll(ctx context.Context, _ *Consolidation) error {
	roots, err := b.Projects(ctx)
	if err != nil {
		return err
	}
	for _, root := range roots {
		known, isKnown, err := loadRepository(ctx, b.db, root)
		switch {
		case err != nil:
		case isMissing(root) && !isKnown:
			err = b.markByCommit(ctx, root)
		case !known.hasLeft() && len(known.Marks) == 0:
			err = b.identify(ctx, root)
		default:
			err = b.Claim(ctx, root)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// markByCommit lets a project whose repository the bank has never seen, as in an old
// bank or an import, be recognised by the oldest of its stored commits.
func (b *Bank) markByCommit(ctx context.Context, root string) error {
	hash, found, err := store.First(ctx, b.db, store.Column[sql.NullString],
		`SELECT body ->> '$.steps.commits[0].hash' FROM trajectories WHERE project = ?1 AND kind = ?2
		AND EXISTS (SELECT 1 FROM shelves WHERE class = ?2 AND project = ?1) ORDER BY time LIMIT 1`,
		root, trajectories.KindCommit)
	if err != nil || !found || !hash.Valid {
		return err
	}
	return b.Update(ctx, func(tx *Tx) error {
		return tx.SaveCursor(repositoryState+root, repository{Marks: []string{hash.String}})
	})
}

func isMissing(path string) bool {
	_, err := os.Stat(path)
	return errors.Is(err, fs.ErrNotExist)
}
