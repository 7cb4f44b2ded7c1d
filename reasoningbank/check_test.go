package reasoningbank_test

import (
	"context"
	"strings"
	"testing"

	"example.com/router/internal/testenv"
	"example.com/router/reasoningbank"
	"example.com/router/trajectories"
)

func noError(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// tamper runs SQL behind the bank's back.
func tamper(t testing.TB, bank *reasoningbank.Bank, statements string) {
	t.Helper()
	_, err := bank.DB().ExecContext(t.Context(), statements)
	noError(t, err)
}

func wantSound(t testing.TB, bank *reasoningbank.Bank) {
	t.Helper()
	h, err := bank.Check(t.Context())
	noError(t, err)
	testenv.Equal(t, "damage and mismatches", append(h.Damage, h.Mismatches...), []string{})
}

func TestCheckFindsOrphansAndRecountRemovesThem(t *testing.T) {
	tests := []struct{ name, tampering, want string }{
		{name: "a changed file", tampering: `INSERT INTO touches VALUES (1, 1, 999)`, want: "changed files"},
		{name: "a finding", tampering: `INSERT INTO findings VALUES (1, 1, 'gone', 1, '')`, want: "findings"},
		{name: "a text", tampering: `INSERT INTO texts (shelf, digest, text) VALUES (1, 1, 'x')`, want: "texts of records"},
		{name: "a size", tampering: `UPDATE shelves SET size = size + 1`, want: "texts that are miscounted"},
		{name: "a total", tampering: `UPDATE totals SET count = count + 1`, want: "records that are miscounted"},
		{name: "a revision", tampering: `UPDATE state SET value = '1' WHERE name = 'revision'`, want: "revisions"},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			bank := emptyBank(t)
			mustRecord(t, bank, loginFix(trajectories.Success))
			wantSound(t, bank)
			before, err := bank.Metrics(t.Context(), "", epoch.Add(-day))
			noError(t, err)

			tamper(t, bank, tt.tampering)
			for _, check := range []func(context.Context) (reasoningbank.Health, error){bank.Check, bank.QuickCheck} {
				h, err := check(t.Context())
				if err != nil || !strings.Contains(strings.Join(h.Mismatches, "\n"), tt.want) {
					t.Errorf("got the mismatches %q, %v; want one of %s", h.Mismatches, err, tt.want)
				}
			}

			noError(t, bank.Recount(t.Context()))
			wantSound(t, bank)
			after, err := bank.Metrics(t.Context(), "", epoch.Add(-day))
			noError(t, err)
			testenv.Equal(t, "the metrics", after, before)
			testenv.Equal(t, "what is found", len(retrieved(t, bank, "flaky login test", 1)), 1)
		})
	}
}

func TestARecordWithNoTextIsDamage(t *testing.T) {
	bank := emptyBank(t)
	recordTasks(t, bank, "rename the parser")
	tamper(t, bank, `DELETE FROM texts`)
	h, err := bank.QuickCheck(t.Context())
	if err != nil || len(h.Damage) == 0 {
		t.Errorf("got the damage %q, %v; want some", h.Damage, err)
	}
}

func TestAFullDatabaseStoresNothingOfALargeTransaction(t *testing.T) {
	bank := emptyBank(t)
	tamper(t, bank, `PRAGMA max_page_count = 80; PRAGMA cache_size = 10`)
	if _, err := bank.Record(t.Context(), history(0, 2000)...); err == nil {
		t.Fatal("it all fitted")
	}
	wantKept(t, bank)
	wantSound(t, bank)
}
