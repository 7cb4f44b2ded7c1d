package reasoningbank

import (
	"encoding/json"
	"slices"
	"time"

	"example.com/router/trajectories"
)

const erasuresState = "erasures"

// An erasure is a forgetting that also holds for past work which the bank has not
// read yet, and so could not give a tombstone.
type erasure struct {
	Scope
	Before time.Time   `json:"before"`
	Phrase phrasePrint `json:"phrase,omitzero"` // if set, only what holds that phrase
}

type erasures []erasure

func (all *erasures) MarshalBinary() ([]byte, error) {
	if len(*all) == 0 {
		return nil, nil
	}
	return json.Marshal(*all)
}

func (all *erasures) UnmarshalBinary(data []byte) error { return json.Unmarshal(data, all) }

// addErasure stores an erasure, or extends the same one to a later time.
func (tx *Tx) addErasure(e erasure) error {
	all, err := editState[erasures](tx, erasuresState)
	if err != nil {
		return err
	}
	i := slices.IndexFunc(*all, func(old erasure) bool { return old.Scope == e.Scope && old.Phrase == e.Phrase })
	if i < 0 {
		*all = append(*all, e)
	} else if old := (*all)[i].Before; e.Before.After(old) || old.After(tx.bank.opts.Now()) {
		(*all)[i] = e
	}
	return nil
}

// isErased reports whether an erasure keeps t from being stored in the place of old,
// which may be nil. The work was done at root, which a project may since have left.
func (tx *Tx) isErased(t trajectories.Trajectory, root string, old *trajectoryRecord) (bool, error) {
	all, err := viewState[erasures](tx, erasuresState)
	if err != nil {
		return false, err
	}
	for _, e := range *all {
		// An erasure from the future was made while the clock was wrong.
		if !t.Time.Before(e.Before) || e.Before.After(tx.bank.opts.Now()) || !e.Holds(root) && !e.Holds(t.Project) {
			continue
		}
		if e.Phrase == (phrasePrint{}) {
			if old == nil && isOwnWork(t) {
				return true, nil
			}
			continue
		}
		body, err := json.Marshal(t)
		if err != nil {
			return false, err
		}
		// A stored record that holds the phrase was revived on purpose.
		if e.Phrase.in(body) && (old == nil || !e.Phrase.in([]byte(old.body))) {
			return true, nil
		}
	}
	return false, nil
}

// A phrasePrint recognises a phrase without holding it: it is the phrase's length
// and 40 bits of a rolling hash of it.
type phrasePrint struct {
	Length int    `json:"length"`
	Hash   uint64 `json:"hash"`
}

const (
	hashBase  = 0x9e3779b97f4a7c15 // any large odd number would do
	hashShift = 64 - 40
)

func (p phrase) print() phrasePrint {
	var hash uint64
	for i := range len(p.lower) {
		hash = (hash + uint64(p.lower[i])) * hashBase
	}
	return phrasePrint{Length: len(p.lower), Hash: hash >> hashShift}
}

// in is like [phrase.in].
func (p phrasePrint) in(body []byte) bool { return slices.ContainsFunc(textsIn(body), p.inText) }

// inText slides a window of the phrase's length along s, as Rabin and Karp do.
func (p phrasePrint) inText(s string) bool {
	var hash uint64
	oldestWeight := uint64(1) // of the first byte of a full window
	for i := range len(s) {
		if i < p.Length {
			oldestWeight *= hashBase
		} else {
			hash -= uint64(s[i-p.Length]) * oldestWeight
		}
		hash = (hash + uint64(s[i])) * hashBase
		if i+1 >= p.Length && hash>>hashShift == p.Hash {
			return true
		}
	}
	return false
}
