package ledger

import (
	"reflect"
	"testing"
	"time"

	"example.com/router/routing"
	"example.com/router/trajectories"
)

// Stored bytes may be damaged. Decoding them never panics, and what it accepts
// survives being stored again.
func FuzzDecode(f *testing.F) {
	bill := Expense{
		Kind: Judge, Time: time.Unix(1e9, 0), Route: routing.Route{Model: "m"}, Usage: routing.Usage{Fast: true},
	}.Bill("id")
	bill.Requests = append(bill.Requests, trajectories.Request{ID: 7, Context: 9, Advisor: true})
	f.Add(bill.encode())
	changes := sumChanges{}
	changes.count(&bill, +1)
	for _, sums := range changes {
		f.Add(sums.encode())
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		reader := sumReader{labels: map[string]*Label{}}
		_ = reader.read(data, func(*Sum) {}) // an error is a fine answer

		var first, second Bill
		if first.decode(data) != nil {
			return
		}
		if err := second.decode(first.encode()); err != nil {
			t.Fatal(err)
		}
		if !reflect.DeepEqual(first, second) {
			t.Errorf("got %+v, want %+v", second, first)
		}
	})
}
