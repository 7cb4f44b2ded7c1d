package learn_test

import (
	"math"
	"path/filepath"
	"testing"

	"example.com/router/internal/learn"
)

func pretrainCase(t *testing.T, name string) (user, learn.Summary) {
	t.Helper()
	u := newUser(t, t.TempDir())
	folder, err := filepath.Abs(filepath.Join("testdata", "cases", name))
	u.must(err)
	return u, u.pretrain(learn.Options{Transcripts: folder})
}

func TestTheBillOfEachCase(t *testing.T) {
	for name, want := range map[string]struct {
		turns int
		usd   float64
	}{
		"advisor-usage":       {turns: 1, usd: 0.6135},
		"fast-mode":           {turns: 1, usd: 1.50},
		"constant-message-id": {turns: 5, usd: 0.375},
		"progress-usage":      {turns: 1, usd: 0.17},
		"gateway-model-names": {turns: 3, usd: 1.30},
		"older-models":        {turns: 5, usd: 3.68},
		"two-models-one-turn": {turns: 1, usd: 1.06},
	} {
		t.Run(name, func(t *testing.T) {
			u, s := pretrainCase(t, name)
			if s.Turns.Added != want.turns || math.Abs(s.Cost/want.usd-1) > 0.001 {
				t.Errorf("got %d turns for $%v, want %+v", s.Turns.Added, s.Cost, want)
			}
			for _, row := range u.rows() {
				if row.Phase == "" || row.PhaseSource == "" {
					t.Errorf("%q has the phase %q from %q", row.Task, row.Phase, row.PhaseSource)
				}
			}
		})
	}
}

func TestTheVerdictsOfEachCase(t *testing.T) {
	for name, want := range map[string][]string{
		"teammate-message":  {"add a discount field to the cart: checks"},
		"trailing-reminder": {"match the header to the design", "write the docs"},
		"rewind": {
			"explain the cart: correction",
			"add a discount field to the cart: checks",
			"that's wrong, the cart is priced on the server",
		},
	} {
		t.Run(name, func(t *testing.T) {
			u, _ := pretrainCase(t, name)
			u.want(want...)
		})
	}
}
