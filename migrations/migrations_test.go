package migrations_test

import (
	"fmt"
	"testing"

	"example.com/router/migrations"
)

func TestVersionsCountUpFromOne(t *testing.T) {
	for i, m := range migrations.All() {
		if m.Version != i+1 {
			t.Errorf("%s has version %d, want %d", m.Name, m.Version, i+1)
		}
	}
}

func ExampleAll() {
	first := migrations.All()[0]
	fmt.Println(first.Version, first.Name)
	// Output: 1 0001_bank.sql
}
