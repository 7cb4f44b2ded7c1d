package hnsw

import (
	"bufio"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"slices"
	"unsafe"

	"example.com/router/internal/atomicfile"
	"example.com/router/internal/mmap"
)

// Reset replaces the file with an empty one, whose Last is zero.
func (w *Writer) Reset() error {
	return w.replace(func(file io.Writer) error {
		_, err := file.Write(newHeader(w.stamp, 0, 0, 0))
		return err
	})
}

// Compact replaces the file with a copy of its live records. That is quick, and
// leaves them all in the tail for [Writer.Link], which can be spread over many
// calls. If ctx ends first, nothing has changed.
func (w *Writer) Compact(ctx context.Context) error {
	return w.replace(func(file io.Writer) error {
		// Writing whole huge pages lets the kernel cache the file in them.
		buffered := bufio.NewWriterSize(file, mmap.HugePage)
		if err := w.with(func(v *view) error { return v.writeLive(ctx, buffered, w.stamp) }); err != nil {
			return err
		}
		return buffered.Flush()
	})
}

// replace puts what write gives in the place of the file. Readers keep the old file
// until they open it again.
func (w *Writer) replace(write func(io.Writer) error) error {
	if !w.lock.Locked() {
		return fs.ErrClosed
	}
	if err := w.removeDrafts(); err != nil {
		return err
	}
	err := atomicfile.Stream(w.path, 0o600, func(file io.Writer) error {
		if err := write(file); err != nil {
			return err
		}
		return w.release() // Windows renames nothing over a file that is open.
	})
	if err != nil {
		return err
	}
	return w.open()
}

// writeLive writes a file that holds the live records of v, without their links.
func (v *view) writeLive(ctx context.Context, file io.Writer, stamp string) error {
	live, err := v.liveSlots()
	if err != nil {
		return err
	}
	last, err := v.last()
	if err != nil {
		return err
	}
	if _, err := file.Write(newHeader(stamp, last, v.dimensions, len(live))); err != nil {
		return err
	}
	group := make([]byte, v.groupSize)
	for slots := range slices.Chunk(live, fanout) {
		if err := ctx.Err(); err != nil {
			return err
		}
		clear(group)
		for i, s := range slots {
			copy(group[i*v.recordSize+sealOffset:], v.sealed(s))
		}
		if _, err := file.Write(group); err != nil {
			return err
		}
	}
	return nil
}

// newHeader returns the header of a file whose records are all live and in the tail.
func newHeader(stamp string, floor uint64, dimensions, count int) []byte {
	h := &header{magic: magic, floor: floor, stamp: hashStamp(stamp, floor)}
	h.dimensions.set(uint32(dimensions))
	h.count.set(uint32(count))
	h.linked.set(0)
	h.deleted.set(0)
	h.changing.set(0)
	return (*[headerSize]byte)(unsafe.Pointer(h))[:]
}

// removeDrafts removes the copies of vectors that a killed compaction leaves.
func (w *Writer) removeDrafts() error {
	const releasedSuffix = ".new" // what earlier versions named a draft
	if err := os.Remove(w.path + releasedSuffix); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return atomicfile.RemoveDrafts(w.path)
}
