// Package reasoningbank remembers how tasks went and suggests routes for new ones.
//
// SQLite holds the truth: trajectories, the lessons distilled from them, and
// running sums that each write keeps exact. Texts are partitioned by project and
// by class, and a repeated text is stored once. Each partition has a vector file,
// which is only a cache: it catches up from the rows, and is rebuilt if it is
// lost. So a suggestion reads a few dozen rows, however large the bank is.
//
// A project is a repository, named by the path of its root. [Bank.Claim] keeps the
// two together when a repository moves or another takes its place.
package reasoningbank

import (
	"cmp"
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"example.com/router/embed"
	"example.com/router/reasoningbank/hnsw"
	"example.com/router/routing"
	"example.com/router/store"
)

// The defaults of [Options].
const (
	DefaultMaxTrajectories       = 200_000
	DefaultDistillationThreshold = 0.6
	DefaultRetrievalK            = 5
	DefaultMMRLambda             = 0.7
	DefaultNamespace             = "default"
)

// Options tunes a [Bank]. A zero field takes its default.
type Options struct {
	MaxTrajectories       int     `json:"maxTrajectories"`
	RetentionDays         int     `json:"retentionDays"`         // 0 keeps trajectories for ever
	DistillationThreshold float64 `json:"distillationThreshold"` // the least quality that teaches a lesson
	RetrievalK            int     `json:"retrievalK"`
	MMRLambda             float64 `json:"mmrLambda"` // 1 ranks by likeness alone; less favours variety
	Namespace             string  `json:"namespace"` // of lessons that name none

	Catalog  routing.Catalog  `json:"-"` // prices the ledger when it is read
	Embedder embed.Embedder   `json:"-"` // by default the built-in one
	Now      func() time.Time `json:"-"`
}

// WithDefaults returns o with each zero field at its default.
func (o Options) WithDefaults() Options {
	o.MaxTrajectories = cmp.Or(o.MaxTrajectories, DefaultMaxTrajectories)
	o.DistillationThreshold = cmp.Or(o.DistillationThreshold, DefaultDistillationThreshold)
	o.RetrievalK = cmp.Or(o.RetrievalK, DefaultRetrievalK)
	o.MMRLambda = cmp.Or(o.MMRLambda, DefaultMMRLambda)
	o.Namespace = cmp.Or(o.Namespace, DefaultNamespace)
	if o.Embedder == nil {
		o.Embedder = embed.Builtin{}
	}
	if o.Now == nil {
		o.Now = time.Now
	}
	return o
}

// A Bank is one user's memory of past work. It is safe for concurrent use, by
// goroutines and by processes.
type Bank struct {
	db    *store.DB
	opts  Options
	moves atomic.Pointer[moves] // as of the latest transaction or claim

	mu      sync.Mutex // guards indexes, and is held while one is searched
	indexes map[partitionID]openIndex
}

// An openIndex is a mapped vector file and the stamp of the partition it is for.
type openIndex struct {
	*hnsw.Index
	stamp int64
}

// Open opens the bank in dir, creating it if need be.
func Open(ctx context.Context, dir string, opts Options) (*Bank, error) {
	db, err := store.Open(ctx, dir)
	if err != nil {
		return nil, err
	}
	b := &Bank{db: db, opts: opts.WithDefaults(), indexes: map[partitionID]openIndex{}}
	if err := b.loadMoves(ctx, db); err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return b, nil
}

// Dir returns the folder that holds the bank's files.
func (b *Bank) Dir() string { return b.db.Dir() }

// DB returns the database, for packages that keep tables of their own in it.
func (b *Bank) DB() *store.DB { return b.db }

// Close releases the database and the vector files.
func (b *Bank) Close() error {
	b.mu.Lock()
	defer b.mu.Unlock()
	errs := []error{b.db.Close()}
	for _, index := range b.indexes {
		errs = append(errs, index.Close())
	}
	clear(b.indexes)
	return errors.Join(errs...)
}
