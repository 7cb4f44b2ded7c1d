package hnsw

import (
	"errors"
	"fmt"
	"io/fs"
	"os"

	"example.com/router/internal/mmap"
)

// minGraph is the number of records below which a scan is as fast as a graph.
const minGraph = 2048

func damaged(why string) error { return fmt.Errorf("%w: %s", ErrDamaged, why) }

// guard calls f and reports a fault in mapped memory as damage.
func guard(f func() error) error {
	err := mmap.Guard(f)
	if errors.Is(err, mmap.ErrFault) {
		return damaged(err.Error())
	}
	return err
}

// A mapping is a file in memory, for a reader or a writer.
type mapping struct {
	data []byte // nil once closed
	info fs.FileInfo
}

// mapFile maps all of f and checks its header and its last record.
func mapFile(f *os.File, stamp string, writable bool) (mapping, error) {
	info, err := f.Stat()
	if err != nil {
		return mapping{}, err
	}
	if info.Size() < headerSize {
		return mapping{}, damaged("cut short")
	}
	data, err := mmap.Map(f, int(info.Size()), writable)
	if err != nil {
		return mapping{}, err
	}
	m := mapping{data: data, info: info}
	err = m.with(func(v *view) error {
		if h := v.header(); h.magic != magic || h.stamp != hashStamp(stamp, h.floor) {
			return damaged("made for another bank, embedder or version")
		}
		if v.count > v.capacity {
			// A writer may have grown the file since it was measured.
			if now, err := f.Stat(); err != nil || now.Size() < v.sizeFor(v.count) {
				return damaged("cut short")
			}
		}
		_, err := v.last()
		return err
	})
	if err != nil {
		return mapping{}, errors.Join(err, m.unmap())
	}
	return m, nil
}

// with calls f on the present state of the file. All access goes through it.
func (m *mapping) with(f func(*view) error) error {
	if m.data == nil {
		return fs.ErrClosed
	}
	return guard(func() error {
		v, err := newView(m.data)
		if err != nil {
			return err
		}
		return f(&v)
	})
}

func (m *mapping) unmap() error {
	data := m.data
	if data == nil {
		return nil
	}
	m.data = nil
	return mmap.Unmap(data)
}

// Last returns the highest ID ever added, even if it has been deleted. It is
// zero if there is none, or if the file has been damaged since it was opened.
func (m *mapping) Last() (id uint64) {
	err := m.with(func(v *view) (err error) {
		id, err = v.last()
		return err
	})
	if err != nil {
		return 0
	}
	return id
}

// Stats describes the file. It is zero if the header has been damaged since the
// file was opened.
func (m *mapping) Stats() (stats Stats) {
	err := m.with(func(v *view) error {
		stats = Stats{Live: int(v.count - v.deleted), Deleted: int(v.deleted), Bytes: int64(len(v.data))}
		if v.linked > 0 || v.count >= minGraph {
			stats.Unlinked = int(v.count - v.linked)
		}
		return nil
	})
	if err != nil {
		return Stats{} // The next search or change reports the damage.
	}
	return stats
}

// IDs returns the IDs of the live entries, in ascending order.
func (m *mapping) IDs() (ids []uint64, err error) {
	err = m.with(func(v *view) error {
		live, err := v.liveSlots()
		for _, s := range live {
			ids = append(ids, v.node(s).id)
		}
		return err
	})
	return ids, err
}

// liveSlots checks every record, and returns the slots of the live ones.
func (v *view) liveSlots() ([]slot, error) {
	var slots []slot
	for s := slot(1); s <= min(v.count, v.capacity); s++ {
		live, err := v.check(s)
		if err != nil {
			return nil, err
		}
		if live {
			slots = append(slots, s)
		}
	}
	return slots, nil
}

// Verify reads the whole file, and returns [ErrDamaged] if any record fails its
// checksum or any link leads where it cannot.
func (m *mapping) Verify() error {
	return m.with(func(v *view) error {
		var previous uint64
		for s := slot(1); s <= min(v.count, v.capacity); s++ {
			if _, err := v.check(s); err != nil {
				return err
			}
			if v.node(s).id <= previous {
				return damaged("records out of order")
			}
			previous = v.node(s).id
			if err := v.verifyLinks(s); err != nil {
				return err
			}
		}
		return nil
	})
}

func (v *view) verifyLinks(s slot) error {
	var buffer [baseDegree]slot
	for level := range levelOf(s) + 1 {
		for _, to := range v.appendLinks(buffer[:0], s, level) {
			if levelOf(to) < level {
				return damaged("link to a lower level")
			}
			if err := v.checkLink(to); err != nil {
				return err
			}
		}
	}
	return v.checkLink(v.node(s).twin.Load())
}
