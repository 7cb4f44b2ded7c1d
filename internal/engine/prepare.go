package engine

import (
	"context"
	"errors"
	"time"

	"example.com/router/internal/audit"
	"example.com/router/internal/session"
	"example.com/router/reasoningbank"
	"example.com/router/store"
	"example.com/router/swarm"
)

const (
	// A caller with less than unattended to spare has someone waiting, and upgrades
	// only a bank of up to quickUpgrade records, which takes about a tenth of a second.
	unattended   = 10 * time.Second
	quickUpgrade = 300
	// upgradeShare is the most that any caller with a deadline spends on an upgrade.
	upgradeShare = 5 * time.Second
)

// prepareBank makes the bank ready for use in the working folder: it goes on with
// any upgrade, and claims the folder's project. With nothing to do, it reads three
// small rows. A prompt does without it.
func (e *Engine) prepareBank(ctx context.Context, bank *reasoningbank.Bank) error {
	err := e.upgrade(ctx, bank)
	if err == nil && !e.Excluded() {
		err = bank.TryClaim(ctx, e.Project())
	}
	// A bank that cannot be written just now can still be read. Whoever writes to it
	// claims the project again, and waits.
	if errors.Is(err, store.ErrBusy) || errors.Is(err, store.ErrReadOnly) || errors.Is(err, store.ErrFull) {
		e.Log.DebugContext(ctx, "the bank was not prepared", "error", err)
		return nil
	}
	return err
}

// ClaimedBank is [Engine.Bank] for changing the records of the project at root. It
// waits, if it must, until that project is the one of the repository that is there now.
func (e *Engine) ClaimedBank(ctx context.Context, root string) (*reasoningbank.Bank, error) {
	bank, err := e.Bank(ctx)
	if err != nil || e.Gate().Excludes(root) {
		return bank, err
	}
	return bank, bank.Claim(ctx, root)
}

// upgrade brings what an earlier release stored under today's rules. If ctx has a
// deadline it takes at most half of the time, and leaves the rest for later.
func (e *Engine) upgrade(ctx context.Context, bank *reasoningbank.Bank) error {
	pending, records, err := bank.Upgrading(ctx)
	if err != nil || !pending {
		return err
	}
	if deadline, ok := ctx.Deadline(); ok {
		left := time.Until(deadline)
		if left < unattended && records > quickUpgrade {
			return nil
		}
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, min(left/2, upgradeShare))
		defer cancel()
	}
	err = bank.Upgrade(ctx, func(ctx context.Context) error { return e.upgradeOtherCopies(ctx, bank) })
	if ctx.Err() != nil {
		return nil // the next call goes on from here
	}
	return err
}

// upgradeOtherCopies deals with the text that an earlier release kept outside the
// bank's records. That of sessions and of the audit trail is only for showing, so
// it is dropped.
func (e *Engine) upgradeOtherCopies(ctx context.Context, bank *reasoningbank.Bank) error {
	if err := swarm.Redact(ctx, bank.DB()); err != nil {
		return err
	}
	if err := audit.In(e.Home).Forget(); err != nil {
		return err
	}
	return e.Sessions().ForgetIf(func(session.State) bool { return true })
}
