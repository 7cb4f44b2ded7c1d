package session

import "os"

// Peek is [Store.Read] for a display: it waits for no lock, and gives an empty
// state for a session that cannot be read at this moment.
func (s Store) Peek(id string) State {
	data, _ := os.ReadFile(s.path(id, stateSuffix))
	state, _ := decode(data)
	return state
}
