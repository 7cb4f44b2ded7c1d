package doctor

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"example.com/router/internal/engine"
	"example.com/router/reasoningbank"
	"example.com/router/store"
)

// DamagedDir is the folder, in the router's home, where damaged banks are kept.
const DamagedDir = "damaged"

// A Repair says what [Mend] did about a damaged database.
type Repair struct {
	Kept  string                 `json:"kept"` // the folder that now holds it
	Saved reasoningbank.Salvaged `json:"saved"`
}

// checkBank reads the whole bank and tries its lock. Damage is an error.
func checkBank(ctx context.Context, a *engine.Engine) (h reasoningbank.Health, m reasoningbank.Metrics, err error) {
	bank, err := a.Bank(ctx)
	if err != nil {
		return h, m, err
	}
	if h, err = bank.Check(ctx); err != nil {
		return h, m, err
	}
	if len(h.Damage) > 0 {
		return h, m, fmt.Errorf("%w: %s", store.ErrDamaged, h.Damage[0])
	}
	// SQLite's own check does not look inside values.
	for _, err := range bank.Changes(ctx, "", 0) {
		if err != nil {
			return h, m, err
		}
	}
	if m, err = bank.Metrics(ctx, "", time.Time{}); err != nil {
		return h, m, err
	}
	return h, m, bank.Update(ctx, func(*reasoningbank.Tx) error { return nil })
}

// Mend rebuilds the vector files that need it. If the database itself is damaged,
// it first moves that aside and starts a new one with all that can be read of it.
// Otherwise the repair that it returns is nil.
func Mend(ctx context.Context, a *engine.Engine) (repair *Repair, err error) {
	if !a.HasBank() {
		return nil, nil
	}
	if _, _, err = checkBank(ctx, a); errors.Is(err, store.ErrDamaged) {
		repair, err = replaceBank(ctx, a)
	}
	if err != nil {
		return nil, err
	}
	bank, err := a.Bank(ctx)
	if err == nil {
		_, err = bank.Consolidate(ctx)
	}
	return repair, err
}

// replaceBank builds the new bank beside the old, which moves only when that is done.
func replaceBank(ctx context.Context, a *engine.Engine) (*Repair, error) {
	_ = a.Close() // a damaged bank may not close cleanly
	damaged := filepath.Join(a.Home, DamagedDir)
	if err := os.MkdirAll(damaged, 0o700); err != nil {
		return nil, err
	}
	kept, err := os.MkdirTemp(damaged, a.Now().Format("2006-01-02-"))
	if err != nil {
		return nil, err
	}
	fresh := filepath.Join(kept, "new")
	defer os.RemoveAll(fresh)

	c, _ := a.Config() // opening the bank got past it
	bank, err := reasoningbank.Open(ctx, fresh, c.Bank)
	if err != nil {
		return nil, err
	}
	saved, err := bank.Salvage(ctx, filepath.Join(a.Home, store.FileName))
	if err := errors.Join(err, bank.Close()); err != nil {
		return nil, fmt.Errorf("salvage: %w", err)
	}
	if err := os.RemoveAll(filepath.Join(a.Home, reasoningbank.VectorsDir)); err != nil {
		return nil, err
	}
	for _, move := range [][2]string{{a.Home, kept}, {fresh, a.Home}} {
		for _, name := range append(store.Files(), reasoningbank.VectorsDir) {
			if err := os.Rename(filepath.Join(move[0], name), filepath.Join(move[1], name)); err != nil && !errors.Is(err, fs.ErrNotExist) {
				return nil, err
			}
		}
	}
	return &Repair{kept, saved}, nil
}
