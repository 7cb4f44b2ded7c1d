package doctor

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"example.com/router/internal/engine"
	"example.com/router/reasoningbank"
	"example.com/router/store"
)

// errMismatch is the fault of a bank whose records are whole, unlike what was derived from them.
var errMismatch = errors.New("the bank's derived rows do not match its records")

// A Repair says what [Mend] did about a damaged database.
type Repair struct {
	Kept  string                 `json:"kept"` // the folder that now holds it
	Saved reasoningbank.Salvaged `json:"saved"`
}

// examineBank checks the bank, all of it or a sample, and tries its lock. It gives
// [store.ErrDamaged] or errMismatch for what [Mend] should see to.
func examineBank(
	ctx context.Context, e *engine.Engine, thorough bool,
) (h reasoningbank.Health, m reasoningbank.Metrics, err error) {
	bank, err := e.OpenBank(ctx)
	if err != nil {
		return h, m, err
	}
	check := bank.QuickCheck
	if thorough {
		check = bank.Check
	}
	if h, err = check(ctx); err != nil {
		return h, m, err
	}
	if err := faultOf(h); err != nil {
		return h, m, err
	}
	if m, err = bank.Metrics(ctx, "", time.Time{}); err != nil {
		return h, m, err
	}
	return h, m, bank.DB().Update(ctx, func(*store.Tx) error { return nil })
}

func faultOf(h reasoningbank.Health) error {
	switch {
	case len(h.Damage) > 0:
		return fmt.Errorf("%w: %s", store.ErrDamaged, h.Damage[0])
	case len(h.Mismatches) > 0:
		return fmt.Errorf("%w (%s)", errMismatch, strings.Join(h.Mismatches, "; "))
	}
	return nil
}

// Mend reads the whole bank, and derives again whatever does not match its records.
// If the database itself is damaged, it first moves that aside and starts a new one
// with all that can be read of it. Otherwise the repair that it returns is nil.
func Mend(ctx context.Context, e *engine.Engine) (*Repair, error) {
	if !e.HasBank() {
		return nil, nil
	}
	var repair *Repair
	err := recountIfNeeded(ctx, e)
	if errors.Is(err, store.ErrDamaged) {
		repair, err = replaceBank(ctx, e)
	}
	if err != nil {
		return nil, err
	}
	bank, err := e.Bank(ctx) // which learns again what a recount has dropped
	if err != nil {
		return repair, err
	}
	_, err = bank.Consolidate(ctx)
	return repair, err
}

// recountIfNeeded gives [store.ErrDamaged] if that would not be enough.
func recountIfNeeded(ctx context.Context, e *engine.Engine) error {
	bank, err := e.OpenBank(ctx)
	if err != nil {
		return err
	}
	h, err := bank.Check(ctx)
	if err != nil {
		return err
	}
	if err := faultOf(h); !errors.Is(err, errMismatch) {
		return err
	}
	return bank.Recount(ctx)
}

// replaceBank builds the new bank beside the old, which moves only when that is done.
func replaceBank(ctx context.Context, e *engine.Engine) (*Repair, error) {
	if err := e.Close(); err != nil {
		e.Log.DebugContext(ctx, "the damaged bank did not close cleanly", "error", err)
	}
	damaged := filepath.Join(e.Home, engine.DamagedDir)
	if err := os.MkdirAll(damaged, 0o700); err != nil {
		return nil, err
	}
	kept, err := os.MkdirTemp(damaged, e.Now().Format("2006-01-02-"))
	if err != nil {
		return nil, err
	}
	fresh := filepath.Join(kept, "new")
	defer os.RemoveAll(fresh)

	saved, err := salvage(ctx, e, fresh)
	if err != nil {
		return nil, fmt.Errorf("salvage: %w", err)
	}
	if err := os.RemoveAll(filepath.Join(e.Home, reasoningbank.VectorsDir)); err != nil {
		return nil, err
	}
	if err := moveBank(e.Home, kept); err != nil {
		return nil, err
	}
	if err := moveBank(fresh, e.Home); err != nil {
		return nil, err
	}
	return &Repair{Kept: kept, Saved: saved}, nil
}

// salvage fills a new bank in dir with what can be read of the user's.
func salvage(ctx context.Context, e *engine.Engine, dir string) (reasoningbank.Salvaged, error) {
	c, err := e.Config()
	if err != nil {
		return reasoningbank.Salvaged{}, err
	}
	bank, err := reasoningbank.Open(ctx, dir, c.Bank)
	if err != nil {
		return reasoningbank.Salvaged{}, err
	}
	saved, err := bank.Salvage(ctx, filepath.Join(e.Home, store.FileName))
	return saved, errors.Join(err, bank.Close())
}

func moveBank(from, to string) error {
	for _, name := range append(store.Files(), reasoningbank.VectorsDir) {
		err := os.Rename(filepath.Join(from, name), filepath.Join(to, name))
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}
