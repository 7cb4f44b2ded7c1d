package session

import (
	"bytes"
	"errors"
	"os"
	"time"
)

// Projects returns every project whose text the state may hold. It is nil if that
// was not noted, and then any may be among them.
func (s State) Projects() []string { return s.DecidedIn }

// ForgetIf drops the latest decisions of the selected sessions, which are the only
// part that holds the text of tasks. Pins stay. A state that is damaged may hold
// any text, and is emptied.
func (s Store) ForgetIf(selects func(State) bool) error {
	for _, file := range s.Files() {
		state, err := s.Read(file.ID)
		switch {
		case errors.Is(err, ErrDamaged) && s.wasOurs(file.ID):
		case errors.Is(err, ErrDamaged), errors.Is(err, ErrNone):
			continue
		case err != nil:
			return err
		case state.Last() == nil && state.Told == nil || !selects(state):
			continue
		}
		err = s.Update(file.ID, func(state State) (State, []Entry) {
			state.TurnDecision = nil
			state.AgentDecision = nil
			state.DecidedIn = nil
			state.Told = nil // the first release kept those lines whole
			return state, nil
		})
		if err != nil && !errors.Is(err, ErrDamaged) {
			return err
		}
		// The time says which session is the latest, and when one expires.
		if err := os.Chtimes(s.path(file.ID, stateSuffix), time.Time{}, file.Changed); err != nil {
			return err
		}
	}
	return nil
}

// wasOurs reports whether a damaged file began as a state. The folder may be shared.
func (s Store) wasOurs(id string) bool {
	data, err := os.ReadFile(s.path(id, stateSuffix))
	return err == nil && bytes.HasPrefix(data, []byte(`{"project":`))
}
