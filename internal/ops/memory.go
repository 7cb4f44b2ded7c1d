package ops

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"example.com/router/reasoningbank"
	"example.com/router/trajectories"
)

// The number of memories that a search gives by default, and any list at most.
const (
	defaultMemories = 5
	maxMemories     = 100
)

// A MemoryKey names a note in this project.
type MemoryKey struct {
	Key       string `json:"key"`
	Namespace string `json:"namespace,omitempty"`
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
	return Memory{
		ID:        l.ID,
		Key:       l.Key,
		Value:     l.Text,
		Namespace: l.Namespace,
		Kind:      l.Kind,
		Origin:    l.Origin,
		Time:      l.Time,
	}
}

// MemoryList is some memories.
type MemoryList struct {
	Count   int      `json:"count"`
	Results []Memory `json:"results"`
}

// noteAt returns a note that has only what makes its id.
func (o *Operations) noteAt(key MemoryKey) trajectories.Lesson {
	return trajectories.Lesson{
		Project:   o.engine.Project(),
		Kind:      trajectories.LessonNote,
		Key:       key.Key,
		Namespace: key.Namespace,
	}
}

// newNote checks a key and a text, and makes a note of them.
func (o *Operations) newNote(key MemoryKey, text string) (trajectories.Lesson, error) {
	if err := need("key", key.Key, maxLabel); err != nil {
		return trajectories.Lesson{}, err
	}
	if err := checkID("namespace", cmp.Or(key.Namespace, "default")); err != nil {
		return trajectories.Lesson{}, err
	}
	if err := need("value", text, reasoningbank.MaxLesson); err != nil {
		return trajectories.Lesson{}, err
	}
	note := o.noteAt(key)
	note.Text = text
	note.Cue = key.Key
	note.Confidence = 1
	note.Origin = reasoningbank.OriginAgent // a model may have written it
	return note, nil
}

// StoreMemory keeps a note, in the place of any under the same key.
func (o *Operations) StoreMemory(ctx context.Context, key MemoryKey, text string) (Memory, error) {
	note, err := o.newNote(key, text)
	if err != nil {
		return Memory{}, err
	}
	if err := o.update(ctx, func(tx *reasoningbank.Tx) error { return o.remember(tx, note) }); err != nil {
		return Memory{}, err
	}
	return o.Memory(ctx, key)
}

// Memory returns the note under a key. It is an error if there is none.
func (o *Operations) Memory(ctx context.Context, key MemoryKey) (Memory, error) {
	if err := need("key", key.Key, maxLabel); err != nil {
		return Memory{}, err
	}
	bank, err := o.engine.Bank(ctx)
	if err != nil {
		return Memory{}, err
	}
	note, found, err := bank.Lesson(ctx, bank.LessonID(o.noteAt(key)))
	if err != nil {
		return Memory{}, err
	}
	if !found || o.gate.ExcludesLesson(note) {
		return Memory{}, fmt.Errorf("this project has no note %q in that namespace", key.Key)
	}
	return memoryOf(note), nil
}

// DeleteMemory forgets the note under a key, and returns it.
func (o *Operations) DeleteMemory(ctx context.Context, key MemoryKey) (Memory, error) {
	note, err := o.Memory(ctx, key)
	if err != nil {
		return Memory{}, err
	}
	bank, err := o.engine.Bank(ctx)
	if err != nil {
		return Memory{}, err
	}
	_, err = bank.Forget(ctx, note.ID)
	return note, err
}

// Memories lists the latest notes of a namespace, or of all if it is empty.
func (o *Operations) Memories(ctx context.Context, namespace string) ([]Memory, error) {
	return o.notes(ctx, reasoningbank.Filter{Namespace: namespace, Limit: maxMemories})
}

// notes returns this project's notes that pass a filter.
func (o *Operations) notes(ctx context.Context, filter reasoningbank.Filter) ([]Memory, error) {
	bank, err := o.engine.Bank(ctx)
	if err != nil {
		return nil, err
	}
	filter.Project = o.engine.Project()
	filter.Kind = string(trajectories.LessonNote)
	lessons, err := bank.Lessons(ctx, filter)
	if err != nil {
		return nil, err
	}
	notes := []Memory{}
	for _, lesson := range slices.DeleteFunc(lessons, o.gate.ExcludesLesson) {
		notes = append(notes, memoryOf(lesson))
	}
	return notes, nil
}

// A MemoryQuery asks for notes and lessons about something.
type MemoryQuery struct {
	Query     string `json:"query"`
	Limit     int    `json:"limit,omitempty"`
	Namespace string `json:"namespace,omitempty" jsonschema:"all by default"`
}

// SearchMemory returns this project's notes and lessons that are like a query,
// the likest first. A note whose key is the query comes before all.
func (o *Operations) SearchMemory(ctx context.Context, q MemoryQuery) (MemoryList, error) {
	const unrelated = 0.15 // unrelated texts seldom reach this similarity
	if err := need("query", q.Query, maxText); err != nil {
		return MemoryList{}, err
	}
	if q.Limit < 0 {
		return MemoryList{}, Invalidf("a limit of %d is negative", q.Limit)
	}
	bank, err := o.engine.Bank(ctx)
	if err != nil {
		return MemoryList{}, err
	}
	limit := min(cmp.Or(q.Limit, defaultMemories), maxMemories)
	search := reasoningbank.Search{Project: o.engine.Project(), Text: q.Query, K: limit}
	if q.Namespace != "" {
		search.K = maxMemories
	}
	recalled, err := bank.Recall(ctx, search)
	if err != nil {
		return MemoryList{}, err
	}

	found := []Memory{}
	if exact, err := o.Memory(ctx, MemoryKey{Key: q.Query, Namespace: q.Namespace}); err == nil {
		exact.Similarity = 1
		found = append(found, exact)
	}
	for _, match := range recalled {
		listed := slices.ContainsFunc(found, func(m Memory) bool { return m.ID == match.ID })
		elsewhere := q.Namespace != "" && q.Namespace != match.Namespace
		if listed || elsewhere || match.Similarity < unrelated || o.gate.ExcludesLesson(match.Lesson) {
			continue
		}
		memory := memoryOf(match.Lesson)
		memory.Similarity = match.Similarity
		found = append(found, memory)
	}
	found = found[:min(len(found), limit)]
	return MemoryList{Count: len(found), Results: found}, nil
}
