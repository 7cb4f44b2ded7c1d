package varint_test

import (
	"errors"
	"testing"

	"pgregory.net/rapid"

	"example.com/router/internal/testenv"
	"example.com/router/internal/varint"
)

type record struct {
	count  uint64
	offset int64
	weight float64
	name   string
}

func (rec record) encode() []byte {
	var w varint.Writer
	w.Uint(rec.count)
	w.Int(rec.offset)
	w.Float(rec.weight)
	w.Text(rec.name)
	return w
}

func decode(data []byte) (record, error) {
	r := varint.NewReader(data)
	rec := record{count: r.Uint(), offset: r.Int(), weight: r.Float(), name: r.Text()}
	return rec, r.End()
}

func TestOnlyAWholeRecordIsReadBack(t *testing.T) {
	testenv.Property(t, func(t *rapid.T) {
		want := record{
			count:  rapid.Uint64().Draw(t, "count"),
			offset: rapid.Int64().Draw(t, "offset"),
			weight: rapid.Float64().Draw(t, "weight"),
			name:   rapid.String().Draw(t, "name"),
		}
		data := want.encode()
		if got, err := decode(data); got != want || err != nil {
			t.Fatalf("got %+v, %v; want %+v", got, err, want)
		}
		cut := data[:rapid.IntRange(0, len(data)-1).Draw(t, "cut")]
		if _, err := decode(cut); !errors.Is(err, varint.ErrMalformed) {
			t.Fatalf("a cut record gave %v", err)
		}
		if _, err := decode(append(data, 0)); !errors.Is(err, varint.ErrMalformed) {
			t.Fatalf("a record with a byte too many gave %v", err)
		}
	})
}

func FuzzReader(f *testing.F) {
	f.Add(record{count: 3, offset: -4, weight: 0.5, name: "plan"}.encode())
	f.Fuzz(func(t *testing.T, data []byte) {
		if rec, _ := decode(data); len(rec.name) > len(data) {
			t.Errorf("read %d bytes of text from %d", len(rec.name), len(data))
		}
	})
}
