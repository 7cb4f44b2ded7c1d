package phases

import (
	"encoding/binary"
	"errors"

	"example.com/router/routing"
)

var errMalformed = errors.New("malformed record of phases")

func appendPhase(data []byte, phase routing.Phase) []byte {
	return append(binary.AppendVarint(data, int64(len(phase))), phase...)
}

// A decoder reads values off some bytes. After an error none are left.
type decoder struct {
	rest []byte
	err  error
}

func (d *decoder) fail() { d.rest, d.err = nil, errMalformed }

func (d *decoder) number() int64 {
	n, size := binary.Varint(d.rest)
	if size <= 0 {
		d.fail()
		return 0
	}
	d.rest = d.rest[size:]
	return n
}

// count reads a number that is neither negative nor big enough to overflow a sum.
func (d *decoder) count() int64 {
	const most = 1 << 40
	n := d.number()
	if n < 0 || n > most {
		d.fail()
		return 0
	}
	return n
}

func (d *decoder) bytes(n int64) []byte {
	if n > int64(len(d.rest)) {
		d.fail()
		return nil
	}
	taken := d.rest[:n:n]
	d.rest = d.rest[n:]
	return taken
}

func (d *decoder) phase() routing.Phase { return routing.Phase(d.bytes(d.count())) }
