package ledger

import (
	"context"

	"example.com/router/routing"
	"example.com/router/store"
)

// habitTurns is how many of the latest turns a user's habits are drawn from.
const habitTurns = 500

// Habit returns what a turn shows of the user's habits, given the phase of the turn
// before. It reports false for any other bill, and for a turn with no requests.
func (b *Bill) Habit(previous routing.Phase) (routing.Turn, bool) {
	turn := routing.Turn{First: b.before.used.IsZero(), Previous: previous, Phase: b.Phase}
	if !turn.First {
		turn.Pause = max(b.Time.Sub(b.before.used), 0)
	}
	size := b.before.tokens
	for i := range b.Requests {
		r := &b.Requests[i]
		if b.IsAside(r) {
			continue
		}
		if size > 0 {
			turn.Growth += max(ContextOf(r)-size, 0)
		}
		size = ContextOf(r)
		turn.Requests++
		turn.Output += r.Usage.Output
		turn.Duration = max(r.Time.Sub(b.Time), 0)
	}
	return turn, b.Kind == Turn && turn.Requests > 0
}

// ReadHabits returns the habits that the user's latest turns show.
func ReadHabits(ctx context.Context, db store.Querier) (routing.Habits, error) {
	var habits routing.Habits
	bills, err := store.All(ctx, db, scanBill, `SELECT id, project, session, kind, body FROM (
		SELECT * FROM bills WHERE kind = ? AND requests > 0 ORDER BY ended DESC LIMIT ?) ORDER BY began`, Turn, habitTurns)
	previous := map[string]routing.Phase{} // by session
	for _, b := range bills {
		if turn, ok := b.Habit(previous[b.Session]); ok {
			habits.Observe(turn)
		}
		previous[b.Session] = b.Phase
	}
	return habits, err
}
