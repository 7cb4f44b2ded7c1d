package cli_test

import (
	"encoding/json"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"example.com/router/internal/report"
	"example.com/router/internal/testenv"
)

// A payer is a user with a scratch home, in some time zone.
type payer struct {
	*testing.T
	home string
	zone string
}

func newPayer(t *testing.T) payer { return payer{T: t, home: t.TempDir(), zone: "UTC"} }

func (p payer) run(args ...string) []byte {
	p.Helper()
	cmd := exec.CommandContext(p.Context(), binary, args...)
	cmd.Dir = p.home
	cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + p.home, "USERPROFILE=" + p.home, "TZ=" + p.zone}
	out, err := cmd.Output()
	if err != nil {
		p.Fatalf("router %v: %v", args, err)
	}
	return out
}

func (p payer) pretrain(name string, flags ...string) {
	p.Helper()
	dir, err := filepath.Abs(filepath.Join("testdata", "money", name))
	if err != nil {
		p.Fatal(err)
	}
	p.run(append([]string{"pretrain", "--transcripts", dir}, flags...)...)
}

// A bill is the report's money, rounded to a hundredth of a cent.
type bill struct {
	Tasks  int
	Models map[string]float64
	Days   map[string]float64
}

func (p payer) bill() bill {
	p.Helper()
	var r report.Report
	if err := json.Unmarshal(p.run("report", "--json"), &r); err != nil {
		p.Fatal(err)
	}
	costs := func(slices []report.Slice) map[string]float64 {
		byName := map[string]float64{}
		for _, s := range slices {
			byName[s.Name] = math.Round(s.Cost*1e4) / 1e4
		}
		return byName
	}
	return bill{Tasks: r.Total.Tasks, Models: costs(r.Models), Days: costs(r.Days)}
}

func TestTheBillOfMadeUpTranscripts(t *testing.T) {
	type usd = map[string]float64
	const day, nextDay = "2026-12-20", "2026-12-21"
	tests := map[string]bill{
		"advisor-usage": {
			Tasks: 1, Models: usd{"claude-opus-4-7": 0.6, "claude-sonnet-4-6": 0.0135}, Days: usd{day: 0.6135},
		},
		"fast-mode":           {Tasks: 1, Models: usd{"claude-opus-4-8": 1.5}, Days: usd{day: 1.5}},
		"constant-message-id": {Tasks: 5, Models: usd{"claude-opus-4-6": 0.375}, Days: usd{day: 0.375}},
		"progress-usage": {
			Tasks: 1, Models: usd{"claude-opus-4-6": 0.06, "claude-haiku-4-5": 0.11}, Days: usd{day: 0.17},
		},
		"gateway-model-names": {Tasks: 3, Models: usd{"claude-opus-4-6": 1, "claude-sonnet-4-5": 0.3}, Days: usd{day: 1.3}},
		"older-models": {
			Tasks: 5,
			Models: usd{
				"claude-opus-4": 1.5, "claude-opus-4-1": 1.5,
				"claude-sonnet-3-7": 0.3, "claude-sonnet-4": 0.3, "claude-haiku-3-5": 0.08,
			},
			Days: usd{day: 3.68},
		},
		"turn-past-midnight":  {Tasks: 1, Models: usd{"claude-opus-4-6": 1}, Days: usd{day: 0.1, nextDay: 0.9}},
		"two-models-one-turn": {Tasks: 1, Models: usd{"claude-opus-4-6": 1, "claude-sonnet-4-6": 0.06}, Days: usd{day: 1.06}},
	}
	for name, want := range tests {
		t.Run(name, func(t *testing.T) {
			user := newPayer(t)
			user.pretrain(name)
			testenv.Equal(t, "the bill", user.bill(), want)
			user.pretrain(name, "--force")
			testenv.Equal(t, "after reading it again", user.bill(), want)

			export, moved := filepath.Join(user.home, "export.jsonl"), newPayer(t)
			user.run("export", export)
			for range 2 {
				moved.run("import", export)
				testenv.Equal(t, "after an import", moved.bill(), want)
			}
		})
	}
}

func TestAPriceAppliesToPastWork(t *testing.T) {
	user := newPayer(t)
	user.pretrain("price-change")
	testenv.Equal(t, "with no price", user.bill().Models["glm-5"], 0)
	for _, price := range []float64{10, 1} {
		user.run("config", "set", "catalog", fmt.Sprintf(`{"glm-5": {"input": %v, "output": 1}}`, price))
		testenv.Equal(t, "at its price", user.bill().Models["glm-5"], price)
	}
}
