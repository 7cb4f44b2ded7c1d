package ledger_test

import (
	"testing"
	"time"
)

func TestTasksFromBeforeTheLedgerKeepTheirCost(t *testing.T) {
	bank := newBank(t)
	for _, id := range []string{"a", "b", "c"} {
		old := turn(id, noon)
		old.Cost = 2
		_, err := bank.Record(t.Context(), old)
		must(t, err)
	}
	// This leaves the bank as the migration does.
	_, err := bank.DB().ExecContext(t.Context(), `DELETE FROM bills; DELETE FROM sums;
		INSERT INTO state SELECT 'unbilled', CAST(max(revision) AS TEXT) FROM trajectories`)
	must(t, err)

	bill(t, bank, turn("b", noon), dollar(1, noon))
	_, err = bank.Forget(t.Context(), "c")
	must(t, err)
	wantBill(t, bank, 3)
	wantUSD(t, "that day", metrics(t, bank, noon.Add(-time.Hour)).Cost.USD(), 3)
}
