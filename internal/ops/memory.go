package ops

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"example.com/router/internal/engine"
	"example.com/router/reasoningbank"
	"example.com/router/trajectories"
)

// A MemoryKey names a note in this project.
type MemoryKey struct {
	Key       string `json:"key"`
	Namespace string `json:"namespace,omitempty"`
}

// A MemoryRequest asks for a note to be kept.
type MemoryRequest struct {
	MemoryKey
	Value any `json:"value" jsonschema:"text; anything else is kept as JSON"`
}

// A Memory is a note or a lesson.
type Memory struct {
	ID         string                  `json:"id"`
	Key        string                  `json:"key"`
	Value      string                  `json:"value"`
	Namespace  string                  `json:"namespace"`
	Kind       trajectories.LessonKind `json:"kind"`
	Origin     string                  `json:"origin,omitempty"`
	Time       time.Time               `json:"time"`
	Similarity float64                 `json:"similarity,omitempty"` // to a query
}

func memoryOf(l trajectories.Lesson) Memory {
	return Memory{ID: l.ID, Key: l.Key, Value: l.Text, Namespace: l.Namespace, Kind: l.Kind, Origin: l.Origin, Time: l.Time}
}

// MemoryList is some memories.
type MemoryList struct {
	Count   int      `json:"count"`
	Results []Memory `json:"results"`
}

func (k MemoryKey) lesson(a *engine.Engine) trajectories.Lesson {
	return trajectories.Lesson{Project: a.Project(), Kind: trajectories.LessonNote, Key: k.Key, Namespace: k.Namespace}
}

// originAgent marks a note that a model may have written. It can be searched for,
// but is never offered in a session as the user's own notes are.
const originAgent = "agent"

func noteOf(a *engine.Engine, key MemoryKey, text string) (trajectories.Lesson, error) {
	note := key.lesson(a)
	note.Text, note.Cue, note.Confidence, note.Origin = text, key.Key, 1, originAgent
	return note, cmp.Or(
		need("key", key.Key, maxLabel), checkID("namespace", cmp.Or(key.Namespace, "default")),
		need("value", text, reasoningbank.MaxLesson))
}

// StoreMemory keeps a note, in the place of any under the same key.
func (h *Handlers) StoreMemory(ctx context.Context, req MemoryRequest) (Memory, error) {
	text, isText := req.Value.(string)
	if !isText && req.Value != nil {
		encoded, err := json.Marshal(req.Value)
		if err != nil {
			return Memory{}, err
		}
		text = string(encoded)
	}
	note, err := noteOf(h.Engine, req.MemoryKey, text)
	if err != nil {
		return Memory{}, err
	}
	if err := update(ctx, h.Engine, func(tx *reasoningbank.Tx) error { _, err := tx.Remember(note); return err }); err != nil {
		return Memory{}, err
	}
	return h.Memory(ctx, req.MemoryKey)
}

// Memory returns the note under a key. It is an error if there is none.
func (h *Handlers) Memory(ctx context.Context, key MemoryKey) (Memory, error) {
	if err := need("key", key.Key, maxLabel); err != nil {
		return Memory{}, err
	}
	bank, err := h.Engine.Bank(ctx)
	if err != nil {
		return Memory{}, err
	}
	note, found, err := bank.Lesson(ctx, bank.LessonID(key.lesson(h.Engine)))
	if err == nil && !found {
		err = fmt.Errorf("this project has no note %q in that namespace", key.Key)
	}
	return memoryOf(note), err
}

// DeleteMemory forgets the note under a key, and returns it.
func (h *Handlers) DeleteMemory(ctx context.Context, key MemoryKey) (Memory, error) {
	note, err := h.Memory(ctx, key)
	if err != nil {
		return note, err
	}
	bank, err := h.Engine.Bank(ctx)
	if err == nil {
		_, err = bank.Forget(ctx, note.ID)
	}
	return note, err
}

// The number of memories that a search gives by default, and any list at most.
const (
	defaultMemories = 5
	maxMemories     = 100
)

// Memories lists the latest notes of key's namespace, or of all if it has none.
func (h *Handlers) Memories(ctx context.Context, key MemoryKey) (MemoryList, error) {
	bank, err := h.Engine.Bank(ctx)
	if err != nil {
		return MemoryList{}, err
	}
	notes, err := memories(ctx, bank, reasoningbank.Filter{Project: h.Engine.Project(), Namespace: key.Namespace, Limit: maxMemories})
	return MemoryList{len(notes), notes}, err
}

func memories(ctx context.Context, bank *reasoningbank.Bank, f reasoningbank.Filter) ([]Memory, error) {
	f.Kind = string(trajectories.LessonNote)
	lessons, err := bank.Lessons(ctx, f)
	notes := make([]Memory, len(lessons))
	for i, l := range lessons {
		notes[i] = memoryOf(l)
	}
	return notes, err
}

// A MemoryQuery asks for notes and lessons about something.
type MemoryQuery struct {
	Query     string `json:"query"`
	Limit     int    `json:"limit,omitempty"`
	Namespace string `json:"namespace,omitempty" jsonschema:"all by default"`
}

// SearchMemory returns this project's notes and lessons that are like a query,
// the likest first.
func (h *Handlers) SearchMemory(ctx context.Context, q MemoryQuery) (MemoryList, error) {
	const unrelated = 0.15 // unrelated texts seldom reach this similarity
	if err := need("query", q.Query, maxText); err != nil {
		return MemoryList{}, err
	}
	if q.Limit < 0 {
		return MemoryList{}, invalidf("a limit of %d is negative", q.Limit)
	}
	bank, err := h.Engine.Bank(ctx)
	if err != nil {
		return MemoryList{}, err
	}
	limit := min(cmp.Or(q.Limit, defaultMemories), maxMemories)
	search := reasoningbank.Search{Project: h.Engine.Project(), Text: q.Query, K: limit}
	if q.Namespace != "" {
		search.K = maxMemories
	}
	recalled, err := bank.Recall(ctx, search)
	found := []Memory{}
	if exact, err := h.Memory(ctx, MemoryKey{q.Query, q.Namespace}); err == nil {
		exact.Similarity = 1
		found = append(found, exact)
	}
	for _, r := range recalled {
		listed := slices.ContainsFunc(found, func(m Memory) bool { return m.ID == r.ID })
		if !listed && len(found) < limit && r.Similarity >= unrelated && cmp.Or(q.Namespace, r.Namespace) == r.Namespace {
			m := memoryOf(r.Lesson)
			m.Similarity = r.Similarity
			found = append(found, m)
		}
	}
	return MemoryList{len(found), found}, err
}
