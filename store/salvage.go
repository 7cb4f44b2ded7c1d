package store

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"io/fs"
	"maps"
	"os"
)

// SQLite's file format (https://www.sqlite.org/fileformat.html), as far as it is
// needed to find rows without trusting the header, the schema or any tree.
const (
	pageSize  = 4096 // SQLite's default, which Open never changes
	tableLeaf = 0x0d

	logHeader   = 32
	frameHeader = 24

	maxRecord = 16 << 20 // far more than any row that the router writes
)

// A Row is what [Salvage] found of one row of some table. A value is an int64,
// a string, a []byte, or nil for NULL and for a floating-point number. An INTEGER
// PRIMARY KEY is in ID, and nil among the values.
type Row struct {
	ID     int64
	Values []any
}

// Salvage calls f for each row that can still be read in a database file and its
// log, however damaged they are. It changes neither. Rows come in no order, and
// it is for f to tell their table by their shape and to check them.
func Salvage(path string, f func(Row) error) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	log, err := os.ReadFile(path + "-wal")
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	p := pages{file, committedPages(log)}
	last := uint32(info.Size() / pageSize)
	last += uint32(len(p.logged))                       // the log may have grown the file by as many pages as it holds
	for number := uint32(2); number <= last; number++ { // the first is the schema's
		for _, row := range p.rows(p.read(number)) {
			if err := f(row); err != nil {
				return err
			}
		}
	}
	return nil
}

type pages struct {
	file   io.ReaderAt
	logged map[uint32][]byte // newer than the file's
}

// committedPages returns the latest version of each page in a write-ahead log.
func committedPages(log []byte) map[uint32][]byte {
	committed, pending := map[uint32][]byte{}, map[uint32][]byte{}
	for at := logHeader; at+frameHeader+pageSize <= len(log); at += frameHeader + pageSize {
		frame := log[at:]
		if string(frame[8:16]) != string(log[16:24]) {
			break // another salt: left over from before the last checkpoint
		}
		pending[binary.BigEndian.Uint32(frame)] = frame[frameHeader : frameHeader+pageSize]
		if binary.BigEndian.Uint32(frame[4:]) != 0 { // the last frame of a transaction
			maps.Copy(committed, pending)
			clear(pending)
		}
	}
	return committed
}

// read returns a page, with zeros for whatever cannot be read.
func (p pages) read(number uint32) []byte {
	if page, ok := p.logged[number]; ok {
		return page
	}
	page := make([]byte, pageSize)
	_, _ = p.file.ReadAt(page, (int64(number)-1)*pageSize)
	return page
}

// rows returns the rows of a page, if it is a leaf of a table.
func (p pages) rows(page []byte) (rows []Row) {
	const header = 8
	cells := int(binary.BigEndian.Uint16(page[3:]))
	if page[0] != tableLeaf || header+2*cells > pageSize {
		return nil
	}
	for i := range cells {
		cell := page[min(int(binary.BigEndian.Uint16(page[header+2*i:])), pageSize):]
		size, cell := sqliteVarint(cell)
		id, cell := sqliteVarint(cell)
		if values := decodeRecord(p.payload(cell, size)); values != nil {
			rows = append(rows, Row{int64(id), values})
		}
	}
	return rows
}

// payload gathers a record of some size from its cell and its overflow pages.
func (p pages) payload(cell []byte, size uint64) []byte {
	const mostLocal, leastLocal, link = pageSize - 35, (pageSize-12)*32/255 - 23, 4
	if size <= mostLocal {
		return cell[:min(int(size), len(cell))]
	}
	local := leastLocal + (size-leastLocal)%(pageSize-link)
	if local > mostLocal {
		local = leastLocal
	}
	if size > maxRecord || int(local)+link > len(cell) {
		return nil
	}
	record := bytes.Clone(cell[:local])
	for next := binary.BigEndian.Uint32(cell[local:]); next != 0 && uint64(len(record)) < size; {
		page := p.read(next)
		next = binary.BigEndian.Uint32(page)
		record = append(record, page[link:]...)
	}
	return record
}

// decodeRecord returns the values of a record, or nil if it is not a whole one.
func decodeRecord(record []byte) (values []any) {
	end, types := sqliteVarint(record)
	if end > uint64(len(record)) || int(end) < len(record)-len(types) {
		return nil
	}
	body := record[end:]
	for types = types[:len(types)-len(body)]; len(types) > 0; {
		var serial uint64
		serial, types = sqliteVarint(types)
		size := (serial - 12) / 2
		if serial < 12 {
			size = [...]uint64{0, 1, 2, 3, 4, 6, 8, 8, 0, 0, 0, 0}[serial]
		}
		if size > uint64(len(body)) {
			return nil
		}
		values = append(values, decodeValue(serial, body[:size]))
		body = body[size:]
	}
	return values
}

func decodeValue(serial uint64, data []byte) any {
	switch {
	case serial >= 12 && serial%2 == 1:
		return string(data)
	case serial >= 12:
		return data
	case serial == 8 || serial == 9:
		return int64(serial - 8)
	case serial == 7 || len(data) == 0:
		return nil
	}
	n := int64(int8(data[0]))
	for _, b := range data[1:] {
		n = n<<8 | int64(b)
	}
	return n
}

// sqliteVarint reads one of SQLite's big-endian numbers of up to nine bytes. They are not Go's varints.
func sqliteVarint(data []byte) (n uint64, rest []byte) {
	for i, b := range data {
		if i == 8 {
			return n<<8 | uint64(b), data[9:]
		}
		n = n<<7 | uint64(b&0x7f)
		if b < 0x80 {
			return n, data[i+1:]
		}
	}
	return 0, nil
}
