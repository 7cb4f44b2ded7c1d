package hnsw

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"math/bits"
	"os"
	"time"

	"github.com/gofrs/flock"

	"example.com/router/internal/mmap"
)

const (
	lockSuffix = ".lock" // held by the writer
	lockPoll   = 2 * time.Millisecond
)

// A Writer changes a vector file. There is one at a time, among all processes. It
// is not safe for concurrent use. After [ErrDamaged], call [Writer.Reset].
type Writer struct {
	mapping
	path, stamp string
	file        *os.File
	lock        *flock.Flock
}

// Edit opens the file at path for writing, and waits for any other writer until
// ctx ends. It starts an empty file in place of one that is missing, damaged or
// has another stamp. The folder must exist.
func Edit(ctx context.Context, path, stamp string) (*Writer, error) {
	return edit(path, stamp, func(lock *flock.Flock) (bool, error) { return lock.TryLockContext(ctx, lockPoll) })
}

// TryEdit is like [Edit], but returns [ErrBusy] instead of waiting.
func TryEdit(path, stamp string) (*Writer, error) {
	return edit(path, stamp, (*flock.Flock).TryLock)
}

func edit(path, stamp string, acquire func(*flock.Flock) (bool, error)) (*Writer, error) {
	w := &Writer{path: path, stamp: stamp, lock: flock.New(path + lockSuffix)}
	locked, err := acquire(w.lock)
	if err != nil {
		return nil, fmt.Errorf("lock %s: %w", path, err)
	}
	if !locked {
		return nil, ErrBusy
	}
	err = w.open()
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, ErrDamaged) {
		err = w.Reset()
	}
	if err != nil {
		return nil, errors.Join(fmt.Errorf("edit %s: %w", path, err), w.Close())
	}
	return w, nil
}

// open maps the file, and repairs it if the last writer died in a change.
func (w *Writer) open() (err error) {
	if w.file, err = os.OpenFile(w.path, os.O_RDWR, 0); err != nil {
		return err
	}
	if w.mapping, err = mapFile(w.file, w.stamp, true); err != nil {
		return err
	}
	return w.with(func(v *view) error {
		if changing, ok := v.header().changing.get(); ok && changing == 0 {
			return nil
		}
		return w.change((*view).repair)
	})
}

// change calls f, which takes several steps to leave the file consistent. If it
// does not finish, the next writer repairs the file.
func (w *Writer) change(f func(*view) error) error {
	return w.with(func(v *view) error {
		if v.count > v.capacity {
			return damaged("cut short")
		}
		v.header().changing.set(1)
		if err := f(v); err != nil {
			return err
		}
		v.header().changing.set(0)
		return nil
	})
}

// Close releases the file and the lock, each even if the other fails.
func (w *Writer) Close() error { return errors.Join(w.release(), w.lock.Close()) }

func (w *Writer) release() error {
	err := w.unmap()
	if w.file != nil {
		err = errors.Join(err, w.file.Close())
		w.file = nil
	}
	return err
}

// Add appends entries to the tail: all of them or none. Their IDs must ascend from
// above [Writer.Last], and their vectors be as long as the file's first. A vector
// with no direction, such as zeros, can never be found, and counts as deleted.
func (w *Writer) Add(entries ...Entry) error {
	if len(entries) == 0 {
		return nil
	}
	dimensions := len(entries[0].Vector)
	if err := w.with(func(v *view) error { return v.admit(entries) }); err != nil {
		return err
	}
	return w.extend(dimensions, len(entries), func(v *view) error {
		for _, e := range entries {
			v.count++
			clear(v.record(v.count)) // A dead writer may have got this far.
			v.node(v.count).id = e.ID
			p, ok := quantize(v.vector(v.count), e.Vector)
			if !ok {
				p.scale = tombstone
				v.deleted++
			}
			v.node(v.count).seal.Store(uint64(v.sealFor(v.count, p.scale)))
		}
		return nil
	})
}

// admit returns why entries cannot be added, or nil.
func (v *view) admit(entries []Entry) error {
	dimensions := v.dimensions
	if dimensions == 0 {
		dimensions = len(entries[0].Vector)
	}
	if dimensions == 0 || dimensions > MaxDimensions {
		return fmt.Errorf("vector has %d dimensions, want 1 to %d", dimensions, MaxDimensions)
	}
	if int64(v.count)+int64(len(entries)) > math.MaxInt32 {
		return errors.New("vector file is full")
	}
	last, err := v.last()
	if err != nil {
		return err
	}
	for _, e := range entries {
		if e.ID <= last {
			return fmt.Errorf("ID %d does not ascend from %d", e.ID, last)
		}
		if len(e.Vector) != dimensions {
			return fmt.Errorf("vector %d has %d dimensions, want %d", e.ID, len(e.Vector), dimensions)
		}
		last = e.ID
	}
	return nil
}

// extend makes room for n records, lets fill write and count them, and then shows
// them to readers.
func (w *Writer) extend(dimensions, n int, fill func(*view) error) error {
	var need int64
	err := w.with(func(v *view) error {
		v.setDimensions(dimensions)
		need = v.sizeFor(v.count + uint32(n))
		return nil
	})
	if err != nil {
		return err
	}
	if need > int64(len(w.data)) {
		if err := w.grow(need); err != nil {
			return err
		}
	}
	return w.change(func(v *view) error {
		v.setDimensions(dimensions)
		if err := fill(v); err != nil {
			return err
		}
		h := v.header()
		h.dimensions.set(uint32(dimensions))
		h.count.set(v.count)
		h.deleted.set(v.deleted)
		return nil
	})
}

// grow lengthens the file to at least need bytes: by doubling while it is small,
// and then by huge pages. It writes the zeros, where truncating would leave a hole,
// so that a full disk is an error here and not a fault later, and so that the
// kernel caches them in huge pages.
func (w *Writer) grow(need int64) error {
	unit := min(int64(1)<<bits.Len64(uint64(need-1)), mmap.HugePage)
	zeros := make([]byte, unit)
	for size := int64(len(w.data)); size < need; {
		n, err := w.file.WriteAt(zeros[size%unit:], size)
		if err != nil {
			return err
		}
		size += int64(n)
	}
	grown, err := mapFile(w.file, w.stamp, true)
	if err != nil {
		return err
	}
	err = w.unmap()
	w.mapping = grown
	return err
}
