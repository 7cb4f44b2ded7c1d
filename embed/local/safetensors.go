package local

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"math"
)

// A checkpoint is a safetensors file: the length of a JSON index, the index, and
// the tensors' bytes.
type checkpoint struct {
	index map[string]tensor
	data  []byte
}

type tensor struct {
	Type    string    `json:"dtype"`
	Shape   []uint32  `json:"shape"`
	Offsets [2]uint64 `json:"data_offsets"`
}

func parseCheckpoint(file []byte) (checkpoint, error) {
	if len(file) < 8 || binary.LittleEndian.Uint64(file) > uint64(len(file)-8) {
		return checkpoint{}, errors.New("not in the safetensors format; if it was cloned with Git, run git lfs pull")
	}
	end := 8 + binary.LittleEndian.Uint64(file)
	c := checkpoint{data: file[end:]}
	return c, json.Unmarshal(file[8:end], &c.index)
}

// floats returns the first n values of a tensor, row after row.
func (c checkpoint) floats(name string, n int) ([]float32, error) {
	t, ok := c.index[name]
	start := t.Offsets[0]
	end := t.Offsets[1]
	switch {
	case !ok:
		return nil, fmt.Errorf("no tensor %s", name)
	case t.Type != "F32":
		return nil, fmt.Errorf("tensor %s is %q, and only F32 is supported", name, t.Type)
	case start > end || end > uint64(len(c.data)) || (end-start)/4 < uint64(n):
		return nil, fmt.Errorf("tensor %s is cut short", name)
	}
	values := make([]float32, n)
	for i := range values {
		x := math.Float32frombits(binary.LittleEndian.Uint32(c.data[start+4*uint64(i):]))
		if math.IsNaN(float64(x)) || math.IsInf(float64(x), 0) {
			return nil, fmt.Errorf("tensor %s holds %v", name, x)
		}
		values[i] = x
	}
	return values, nil
}
