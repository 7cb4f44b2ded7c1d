package judge

import (
	"slices"

	"example.com/router/embed/words"
)

// A set holds hashes of words, lines or names, oldest first. It can be compared
// with another, and kept where the text itself may not be.
type set []uint32

func hash(text string) uint32 { return uint32(words.Hash(0, text)) }

func (s set) has(h uint32) bool { return slices.Contains(s, h) }

// with returns a set that also holds others, and at most the latest so many.
func (s set) with(others set, most int) set {
	all := append(make(set, 0, len(s)+len(others)), s...)
	for _, h := range others {
		if !all.has(h) {
			all = append(all, h)
		}
	}
	return latest(all, most)
}

// shared counts the hashes of s that are in other too.
func (s set) shared(other set) int {
	n := 0
	for _, h := range s {
		if other.has(h) {
			n++
		}
	}
	return n
}

func (s set) within(other set) bool { return s.shared(other) == len(s) }

func latest[S ~[]E, E any](all S, n int) S { return all[max(0, len(all)-n):] }
