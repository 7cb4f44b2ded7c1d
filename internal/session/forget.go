package session

import (
	"errors"
	"os"
	"time"
)

// Forget drops the latest decisions of a project's sessions, or of all if project
// is empty. They are the only part that holds the text of tasks. Pins stay.
func (s Store) Forget(project string) (err error) {
	for id, state := range s.Recent() {
		if state.Last() == nil || project != "" && state.Project != project {
			continue
		}
		path := s.path(id, stateSuffix)
		info, statErr := os.Stat(path)
		err = errors.Join(err, s.Update(id, func(state State) (State, []Entry) {
			state.TurnDecision, state.AgentDecision = nil, nil
			return state, nil
		}))
		if statErr == nil { // the time says which session is the latest, and when one expires
			err = errors.Join(err, os.Chtimes(path, time.Time{}, info.ModTime()))
		}
	}
	return err
}
