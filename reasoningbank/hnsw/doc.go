// Package hnsw finds the nearest vectors, by cosine, in a memory-mapped file.
//
// It is made for processes that live for milliseconds: opening loads nothing,
// and a search reads only the records that it visits. Any number of processes
// search with no lock while one [Writer] changes the file, and a writer may be
// killed at any instant. The file is a cache. It is never synced, and damage is
// reported as [ErrDamaged] so that its owner can build it again.
//
// A new vector joins a tail that every search scans exactly. [Writer.Link]
// later moves the tail into a hierarchical navigable small world graph (Malkov
// and Yashunin, 2016). The graph departs from the paper in three ways:
//
//   - A node's level follows from its position, so every list of links has a
//     fixed address and the file needs no allocator.
//   - Identical vectors, or twins, share one node and hang from it in a chain.
//     A thousand copies of "yes" would otherwise link only to each other and
//     trap any search that met them.
//   - A deleted node loses its vector at once and keeps its links, which
//     searches step across until [Writer.Compact].
package hnsw

import "errors"

var (
	// ErrDamaged means that the file is cut short or corrupt, or has another stamp.
	ErrDamaged = errors.New("vector file is damaged")
	// ErrBusy means that another writer has the file.
	ErrBusy = errors.New("vector file is being written")
)

// An Entry is a vector and the caller's name for it. IDs start at 1.
type Entry struct {
	ID     uint64
	Vector []float32
}

// A Hit is an entry that a search found.
type Hit struct {
	ID    uint64
	Score float32 // cosine with the query, to within about 0.01
}

// Stats describes a file.
type Stats struct {
	Live     int   `json:"live"`     // entries that a search can find
	Deleted  int   `json:"deleted"`  // records that Compact would drop
	Unlinked int   `json:"unlinked"` // records that Link would take: none while the file is too small for a graph
	Bytes    int64 `json:"bytes"`
}
