package testenv

import (
	"testing"

	"github.com/google/go-cmp/cmp"
)

// Equal ends the test, showing the start of the difference, unless got is want.
func Equal[T any](t testing.TB, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Fatalf("%s (-want +got):\n%.2000s", what, diff)
	}
}
