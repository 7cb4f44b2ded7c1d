package hnsw

import (
	"hash/crc32"
	"hash/fnv"
	"math"
	"sync/atomic"
	"unsafe"

	"example.com/router/internal/mmap"
	"example.com/router/internal/simd"
)

// A file is a header and then groups, in the machine's byte order. A group is
// fanout records and two lists of links for the upper levels. A record is a node
// and its vector. Whatever changes under a reader is one aligned word, stored
// atomically after the bytes that it vouches for.
const (
	magic = 0x01_57534e48_5452 // "RTHNSW" and the version

	// One node in fanout reaches each next level. It is prime so that input which
	// repeats with a short period still sends every kind of vector upwards.
	fanout      = 17
	baseDegree  = 26 // fills a node to two cache lines
	upperDegree = 16 // one cache line

	headerSize = 64
	nodeSize   = int(unsafe.Sizeof(node{}))
	sealOffset = int(unsafe.Offsetof(node{}.seal))
	upperSize  = upperDegree * 4

	// MaxDimensions is the length of the longest vector.
	MaxDimensions = 1 << 14
)

// A slot is the position of a record, from 1. Zero means none.
type slot = uint32

type header struct {
	magic uint64
	floor uint64 // the highest ID added before the file was last compacted
	stamp uint64 // hash of the caller's stamp and floor

	dimensions counter
	count      counter // records
	linked     counter // records before the tail
	deleted    counter
	changing   counter // 1 while a writer's death would leave something to repair
}

func hashStamp(stamp string, floor uint64) uint64 {
	h := fnv.New64a()
	h.Write([]byte(stamp))
	return h.Sum64() ^ floor
}

// A counter is a number beside its complement, so that damage to it shows.
type counter struct{ word atomic.Uint64 }

func (c *counter) set(n uint32) { c.word.Store(uint64(^n)<<32 | uint64(n)) }

func (c *counter) get() (n uint32, ok bool) {
	word := c.word.Load()
	return uint32(word), uint32(word>>32) == ^uint32(word)
}

type node struct {
	links   [baseDegree]slot // ends at the first zero
	twin    atomic.Uint32    // the next record with the same vector
	chained atomic.Bool      // it is in a chain of twins, and not itself in the graph
	seal    atomic.Uint64
	id      uint64 // directly before the vector: one checksum covers both
}

// A seal holds a record's checksum and the inverse of its vector's length.
type seal uint64

// tombstone stands for the scale of a deleted record.
const tombstone = -1

func newSeal(scale float32, sum uint32) seal {
	return seal(sum)<<32 | seal(math.Float32bits(scale))
}

func (s seal) scale() float32 { return math.Float32frombits(uint32(s)) }
func (s seal) deleted() bool  { return s.scale() == tombstone }

// live is true of any scale that a quantized vector can have: its length lies
// between 127 and 127·√MaxDimensions. Zeros and most noise fail.
func (s seal) live() bool { return s.scale() > 1.0/(1<<14) && s.scale() < 1.0/126 }

// A point is a quantized vector. Its elements times its scale have unit length.
type point struct {
	elements []int8
	scale    float32
}

// quantize makes a point in the zeroed dst. It reports false if v has no
// direction: it is all zeros, or not finite.
func quantize(dst []int8, v []float32) (point, bool) {
	if step := simd.Quantize(dst, v); !(step > 0 && step <= math.MaxFloat32) {
		clear(dst)
		return point{}, false
	}
	length := math.Sqrt(float64(simd.Dot(dst, dst)))
	return point{elements: dst, scale: float32(1 / length)}, true
}

func (p point) cosine(q point) float32 {
	return float32(simd.Dot(p.elements, q.elements)) * (p.scale * q.scale)
}

// A view is a mapping and its header's counters at one moment.
type view struct {
	data                   []byte
	dimensions             int
	recordSize, groupSize  int
	count, linked, deleted uint32
	capacity               uint32 // records that fit in data
}

// newView reads the counters. Records beyond the mapping are still counted.
func newView(data []byte) (view, error) {
	v := view{data: data}
	h := v.header()
	// A writer raises these in the opposite order, so they agree with each other.
	deleted, deletedOK := h.deleted.get()
	linked, linkedOK := h.linked.get()
	count, countOK := h.count.get()
	dimensions, dimensionsOK := h.dimensions.get()
	whole := deletedOK && linkedOK && countOK && dimensionsOK
	if !whole || max(deleted, linked) > count || dimensions > MaxDimensions || dimensions == 0 && count > 0 {
		return view{}, damaged("bad header")
	}
	v.count = count
	v.linked = linked
	v.deleted = deleted
	v.setDimensions(int(dimensions))
	return v, nil
}

func (v *view) setDimensions(n int) {
	v.dimensions = n
	v.recordSize = nodeSize + simd.Pad(n)
	v.groupSize = fanout*v.recordSize + 2*upperSize
	v.capacity = uint32((len(v.data) - headerSize) / v.groupSize * fanout)
}

// sizeFor returns the size of a file that holds n records.
func (v *view) sizeFor(n uint32) int64 {
	return headerSize + (int64(n)+fanout-1)/fanout*int64(v.groupSize)
}

func (v *view) header() *header { return (*header)(unsafe.Pointer(&v.data[0])) }

func (v *view) record(s slot) []byte {
	start := headerSize + int(s-1)*v.recordSize + int((s-1)/fanout)*2*upperSize
	return v.data[start : start+v.recordSize]
}

func (v *view) node(s slot) *node    { return (*node)(unsafe.Pointer(&v.record(s)[0])) }
func (v *view) seal(s slot) seal     { return seal(v.node(s).seal.Load()) }
func (v *view) vector(s slot) []int8 { return mmap.View[int8](v.record(s)[nodeSize:]) }
func (v *view) point(s slot) point   { return point{elements: v.vector(s), scale: v.seal(s).scale()} }

// sealed returns the part of a record that scoring it reads.
func (v *view) sealed(s slot) []byte { return v.record(s)[sealOffset:] }

// sealFor computes a record's seal. That of a deleted one covers only its ID.
func (v *view) sealFor(s slot, scale float32) seal {
	covered := v.record(s)[unsafe.Offsetof(node{}.id):]
	if scale == tombstone {
		covered = covered[:unsafe.Sizeof(node{}.id)]
	}
	return newSeal(scale, crc32.ChecksumIEEE(covered)^math.Float32bits(scale))
}

// check tests a record against its seal and reports whether it is live.
func (v *view) check(s slot) (live bool, err error) {
	for {
		seal := v.seal(s)
		if seal == v.sealFor(s, seal.scale()) {
			return !seal.deleted(), nil
		}
		if seal == v.seal(s) { // Otherwise it was deleted while being read.
			return false, damaged("bad checksum")
		}
	}
}

// last returns the highest ID ever added.
func (v *view) last() (uint64, error) {
	s := min(v.count, v.capacity)
	if s == 0 {
		return v.header().floor, nil
	}
	_, err := v.check(s)
	return max(v.header().floor, v.node(s).id), err
}

// levelOf returns the highest level that s is on: the times that fanout divides it.
func levelOf(s slot) (level int) {
	for ; s%fanout == 0; s /= fanout {
		level++
	}
	return level
}

// links returns the list of s on one of its levels. A node on level 1 ends a
// group and takes that group's first list. A node on level 2 or above ends fanout
// groups, and takes their second lists, counting backwards.
func (v *view) links(s slot, level int) []slot {
	if level == 0 {
		return v.node(s).links[:]
	}
	start := headerSize + int(s/fanout)*v.groupSize - 2*upperSize
	if level > 1 {
		start += upperSize - (level-2)*v.groupSize
	}
	return mmap.View[slot](v.data[start : start+upperSize])
}

// appendLinks appends to dst the links of s.
func (v *view) appendLinks(dst []slot, s slot, level int) []slot {
	list := v.links(s, level)
	for i := range list {
		to := atomic.LoadUint32(&list[i])
		if to == 0 {
			break
		}
		dst = append(dst, to)
	}
	return dst
}

// setLinks replaces the links of s. A reader may see a mixture of old and new
// ones, all of which are valid.
func (v *view) setLinks(s slot, level int, to []slot) {
	list := v.links(s, level)
	for i := range list {
		var link slot
		if i < len(to) {
			link = to[i]
		}
		if list[i] != link {
			atomic.StoreUint32(&list[i], link)
		}
	}
}

// checkLink tests a link that leads out of the graph as v knows it. That is no
// fault if the record has been added since.
func (v *view) checkLink(to slot) error {
	if count, ok := v.header().count.get(); !ok || to > count {
		return damaged("link to no record")
	}
	return nil
}
