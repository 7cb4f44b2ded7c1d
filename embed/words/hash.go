package words

// Hash returns a well-mixed hash of s that is the same in every process. The
// family keeps apart different uses of one string.
func Hash(family byte, s string) uint64 {
	const offset, prime = 14695981039346656037, 1099511628211 // FNV-1a
	h := (offset ^ uint64(family)) * prime
	for i := range len(s) {
		h = (h ^ uint64(s[i])) * prime
	}
	return mix(h)
}

// Join returns the hash of two hashes in order.
func Join(first, second uint64) uint64 { return mix(first*31 + second) }

// mix is the finaliser of SplitMix64.
func mix(h uint64) uint64 {
	h = (h ^ h>>30) * 0xBF58476D1CE4E5B9
	h = (h ^ h>>27) * 0x94D049BB133111EB
	return h ^ h>>31
}
