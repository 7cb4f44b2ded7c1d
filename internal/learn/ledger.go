package learn

import (
	"context"
	"database/sql"
	"errors"
	"io/fs"
	"os"
	"slices"
	"strings"

	"example.com/router/internal/host/claudecode/transcript"
	"example.com/router/reasoningbank"
	"example.com/router/routing"
	"example.com/router/store"
)

// maxReplies is how many replies the ledger remembers: ten for each trajectory
// of a full bank, at some 40 bytes each.
const maxReplies = 10 * reasoningbank.DefaultMaxTrajectories

// A usage is tokens and their price. The price is a whole number, so that a sum
// does not depend on where a run was interrupted.
type usage struct {
	routing.Tokens
	price reasoningbank.NanoUSD
}

func usageOf(t routing.Tokens, usd float64) usage {
	return usage{t, reasoningbank.FromUSD(usd)}
}

func (u usage) plus(v usage) usage { return usage{u.Add(v.Tokens), u.price + v.price} }

// beyond returns how far each count of u exceeds that of v.
func (u usage) beyond(v usage) usage {
	more := routing.Tokens{
		Input: max(0, u.Input-v.Input), Output: max(0, u.Output-v.Output),
		CacheRead: max(0, u.CacheRead-v.CacheRead), CacheWrite: max(0, u.CacheWrite-v.CacheWrite),
	}
	return usage{more, max(0, u.price-v.price)}
}

// A ledger says what has been counted of each reply. A reply comes again when a
// turn is read again, perhaps with more output, and in each copy of its session.
type ledger struct {
	ctx         context.Context
	read, write *sql.Stmt // closed with the transaction
}

func openLedger(ctx context.Context, tx *reasoningbank.Tx) (l ledger, err error) {
	l.ctx = ctx
	if l.read, err = tx.SQL().PrepareContext(ctx, `SELECT input, output, cache_read, cache_write, cost FROM replies WHERE id = ?`); err != nil {
		return l, err
	}
	l.write, err = tx.SQL().PrepareContext(ctx, `REPLACE INTO replies VALUES (?, ?, ?, ?, ?, ?, ?)`)
	return l, err
}

// count enters a turn's replies. It returns the usage that is new, and whether
// the first reply had been entered before.
func (l ledger) count(t transcript.Turn) (fresh usage, known bool, err error) {
	for i, reply := range t.Replies {
		var was usage
		err := l.read.QueryRowContext(l.ctx, int64(reply.ID)).Scan(&was.Input, &was.Output, &was.CacheRead, &was.CacheWrite, &was.price)
		entered := err == nil
		if !entered && !errors.Is(err, sql.ErrNoRows) {
			return fresh, known, err
		}
		known = known || i == 0 && entered
		more := usageOf(reply.Tokens, reply.Cost).beyond(was)
		if entered && more == (usage{}) {
			continue
		}
		now := was.plus(more)
		if _, err := l.write.ExecContext(l.ctx, int64(reply.ID), t.Time.Unix(), now.Input, now.Output, now.CacheRead, now.CacheWrite, now.price); err != nil {
			return fresh, known, err
		}
		fresh = fresh.plus(more)
	}
	return fresh, known, nil
}

// Tidy drops the bookmarks of transcripts that the host has deleted, and the
// oldest entries of a ledger that has outgrown its cap.
func Tidy(ctx context.Context, bank *reasoningbank.Bank) error {
	names, err := store.All(ctx, bank.DB(), store.Column[string], `SELECT name FROM state WHERE name GLOB '`+transcriptCursor+`*'`)
	if err != nil {
		return err
	}
	gone := slices.DeleteFunc(names, func(name string) bool {
		_, err := os.Stat(strings.TrimPrefix(name, transcriptCursor))
		return !errors.Is(err, fs.ErrNotExist)
	})
	size, _, err := store.First(ctx, bank.DB(), store.Column[int], `SELECT count(*) FROM replies`)
	if err != nil || len(gone) == 0 && size <= maxReplies {
		return err
	}
	return bank.Update(ctx, func(tx *reasoningbank.Tx) error {
		for _, name := range gone {
			if err := tx.SetState(name, nil); err != nil {
				return err
			}
		}
		// The replies of one turn share a time, and so go together.
		_, err := tx.SQL().ExecContext(ctx, `DELETE FROM replies WHERE ?1 > 0 AND time <= (SELECT time FROM replies ORDER BY time LIMIT 1 OFFSET ?1)`, size-maxReplies)
		return err
	})
}
