package judge_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"example.com/router/trajectories/judge"
)

func ExampleAttempt_Verdict() {
	printed := func(text string) func() string { return func() string { return text } }
	const task = "add a discount to the cart"
	a := judge.Begin(task, task)
	a.Run("go test ./...", 0, printed("ok  \tshop\t0.1s"))
	a.Edit("cart.go", true, "return sum", "return sum - discount")
	a.Run("go test ./...", 1, printed("--- FAIL: TestCheckout"))
	a.Ending = judge.Answered

	v := a.Verdict(nil)
	fmt.Println(v.Outcome, "as", v.Reason)
	// Output: failure as `go test ./...` fails where it did not before
}

// play reads turns in shorthand. A turn is its prompt and its steps, parted by " / ":
//
//	pass, fail NAME...   a run of all tests
//	+LINE, -LINE => OUT  a command that succeeds or fails
//	FILE [OLD=>NEW]      an edit
//	say TEXT, read, delegate, esc, reject, error, cut
func play(script ...string) []*judge.Attempt {
	var all []*judge.Attempt
	for i, turn := range script {
		steps := strings.Split(turn, " / ")
		a := judge.Begin(steps[0], steps[0])
		if i > 0 {
			a.Follows = all[i-1]
			a.After(all[i-1])
		}
		a.Ending = judge.Answered
		for _, step := range steps[1:] {
			act(a, step)
		}
		all = append(all, a)
	}
	return all
}

func act(a *judge.Attempt, step string) {
	endings := map[string]judge.Ending{
		"esc": judge.Interrupted, "reject": judge.Rejected, "error": judge.APIError, "cut": judge.Unfinished,
	}
	verb, rest, _ := strings.Cut(step, " ")
	ending, ends := endings[verb]
	switch {
	case ends:
		a.Ending = ending
	case verb == "pass":
		act(a, "+go test ./...")
	case verb == "fail":
		act(a, "-go test ./... => --- FAIL: "+strings.ReplaceAll(rest, " ", " (0.01s)\n--- FAIL: "))
	case verb == "say":
		a.Answer = rest
	case verb == "read":
		a.Reads++
	case verb == "delegate":
		a.Delegated = true
	case step[0] == '+' || step[0] == '-':
		line, output, _ := strings.Cut(step[1:], " => ")
		a.Run(line, strings.IndexByte("+-", step[0]), func() string { return output })
	default:
		before, after, _ := strings.Cut(rest, "=>")
		a.Edit(verb, true, before, after)
	}
}

// A story is a session, and for each turn its outcome and sign, with "retry" if the
// live session would take its prompt for one.
type story struct {
	turns []string
	want  []string
}

func (s story) check(t *testing.T) {
	t.Helper()
	all := play(s.turns...)
	var got []string
	for i, a := range all {
		v := a.Verdict(all[i+1:])
		if v.Reason == "" {
			t.Errorf("turn %d has no reason", i)
		}
		told := strings.TrimSpace(v.Outcome.String() + " " + string(v.Sign))
		prompt, _, _ := strings.Cut(s.turns[i], " / ")
		if i > 0 && all[i-1].Recap().RetriedBy(prompt) {
			told += ", retry"
		}
		got = append(got, told)
	}
	if diff := cmp.Diff(s.want, got); diff != "" {
		t.Errorf("(-want +got)\n%s", diff)
	}
}

func checkAll(t *testing.T, stories map[string]story) {
	for name, s := range stories {
		t.Run(name, s.check)
	}
}

func TestChecksWithinATurn(t *testing.T) {
	for steps, want := range map[string]string{
		"a.go / -ls x": "unknown",
		"a.go / pass":  "success checks",
		"a.go / +go test | tail => ok  \tshop\t0.1s":    "success summary",
		"a.go / fail TestOld":                           "unknown",
		"pass / a.go / fail TestOld":                    "failure checks",
		"pass / a.go / fail TestOld / say It is flaky.": "unknown",
		"a.go / fail TestDiscount":                      "failure checks",
		"a.go / -go build => a.go:3:1: undefined: x":    "failure checks",
		"a.go / -go vet => a.go:3:1: unreachable code":  "unknown",
		"fail TestOld / a.go / fail TestOld":            "success unbroken",
		"fail TestOld / a.go / fail TestOld TestTax":    "failure checks",
		"+go test ./a / a.go / fail TestOld":            "unknown",
		"fail TestX / a.go / +go test -run X":           "success checks",
		"-go build / a.go / pass":                       "success checks",
		"pass / a.go / fail TestX / +go vet":            "failure checks",
		"pass / a.go / fail TestX / pass":               "success checks",
		"-go test ./a / +go test ./b":                   "unknown",
		"fail TestX / a.go / +go test | grep -c ok":     "unknown",
		"fail TestX / a.go":                             "unknown",
		"pass / a.go":                                   "unknown",
		"pass / README.md":                              "success checks",
		"pass / a.go / fail TestX / cut":                "unknown unfinished",
		"pass / a.go / fail TestX / error":              "unknown api-error",
	} {
		t.Run(steps, story{turns: []string{"add a discount to the cart / " + steps}, want: []string{want}}.check)
	}
}

func TestBlameOnlyWhatTheTurnDid(t *testing.T) {
	const warning = "-golangci-lint run => %s:%d:2: unchecked error (errcheck)"
	checkAll(t, map[string]story{
		"an old test always fails": {
			turns: []string{
				"add a size flag to the upload command / up.go / fail TestLegacy",
				"add a colour flag to the upload command / up.go / fail TestLegacy",
				"paginate the orders list / orders.go / fail TestLegacy",
			},
			want: []string{"unknown", "success unbroken", "success unbroken"},
		},
		"corrections while an old test always fails": {
			turns: []string{
				"add a discount to the cart / cart.go / fail TestLegacy",
				"no, that is wrong, it should be ten percent / cart.go / fail TestLegacy",
				"still wrong / cart.go / fail TestLegacy",
			},
			want: []string{"failure correction", "failure correction, retry", "unknown, retry"},
		},
		"a test raises beside one that always fails": {
			turns: []string{
				"rename the total / -python -m unittest => FAIL: test_old (t.T.test_old) / cart.py" +
					" / -python -m unittest => ERROR: test_sum (t.T.test_sum)\nFAIL: test_old (t.T.test_old)",
			},
			want: []string{"failure checks"},
		},
		"an old test has the name of the first task": {
			turns: []string{"add an export / export.go / fail TestExport", "paginate the orders / orders.go / fail TestExport"},
			want:  []string{"unknown cleared", "success unbroken"},
		},
		"old warnings move down the file": {
			turns: []string{
				"add a size flag / up.go / pass / " + fmt.Sprintf(warning, "up.go", 10),
				"paginate the uploads / up.go / pass / " + fmt.Sprintf(warning, "up.go", 25),
			},
			want: []string{"unknown", "success unbroken"},
		},
		"test first": {
			turns: []string{
				"write a failing test for discounts / pass / cart_test.go / cart.go / fail TestDiscount",
				"now implement it / cart.go / pass",
			},
			want: []string{"unknown", "success checks"},
		},
		"test first, and the code falls short": {
			turns: []string{"add tests for tax / tax_test.go / fail TestVAT", "now implement it / tax.go / fail TestVAT"},
			want:  []string{"unknown", "failure checks"},
		},
		"only asked to run them": {
			turns: []string{"run the tests and tell me which fail / fail TestA", "fix them / a.go / pass"},
			want:  []string{"unknown", "success checks"},
		},
		"the runner is missing": {
			turns: []string{"fix the tests / a.py / +pytest | tail => bash: pytest: command not found"},
			want:  []string{"unknown"},
		},
		"asked to mend, and did not": {
			turns: []string{"fix the failing tests / a.go / fail TestA", "try again / a.go / fail TestA", "go on / a.go / pass"},
			want:  []string{"failure checks", "failure checks, retry", "success checks, retry"},
		},
		"asked to mend one test of a red suite": {
			turns: []string{"fix the login test / fail TestLogin TestLegacy / login.go / fail TestLegacy"},
			want:  []string{"success unbroken"},
		},
		"asked to mend the tests, with old warnings": {
			turns: []string{"fix the tests / a.go / pass / " + fmt.Sprintf(warning, "b.go", 1)},
			want:  []string{"unknown"},
		},
		"a reported bug still fails its test": {
			turns: []string{"the cart total is wrong / fail TestCartTotal / cart.go / fail TestCartTotal"},
			want:  []string{"failure checks"},
		},
		"a flaky test": {
			turns: []string{
				"add a size flag / up.go / pass",
				"paginate the orders / orders.go / fail TestClock",
				"cache the prices / prices.go / pass",
				"sort the invoices / invoices.go / fail TestClock",
			},
			want: []string{"success checks", "unknown cleared", "success checks", "success unbroken"},
		},
		"a break that is then mended": {
			turns: []string{
				"add a size flag / up.go / pass",
				"paginate the orders / orders.go / fail TestClock",
				"fix the test / orders.go / pass",
			},
			want: []string{"success checks", "failure checks", "success checks, retry"},
		},
		"committing broken work is no retry": {
			turns: []string{"sort it / pass / a.go / fail TestA", "commit it anyway / +git commit -am x"},
			want:  []string{"failure checks", "success done"},
		},
	})
}

func TestCorrections(t *testing.T) {
	const work = "add a discount to the cart / cart.go =>sum -= discount / pass"
	checkAll(t, map[string]story{
		"of that work": {
			turns: []string{work, "that didn't work / cart.go", "the discount is still wrong"},
			want:  []string{"failure correction", "failure correction, retry", "unknown, retry"},
		},
		"unrelated bug reports": {
			turns: []string{
				"the login page crashes when the email is empty / login.go / pass",
				"search is broken, it doesn't work for accents / search.go / pass",
				"the export doesn't work: wrong delimiter / export.go / pass",
				"another bug: it's still showing deleted users / users.go / pass",
				"it doesn't work when I upload a PDF: the preview is blank / preview.go / pass",
			},
			want: []string{"success checks", "success checks", "success checks", "success checks", "success checks"},
		},
		"a change of mind": {
			turns: []string{work, "no, on second thought that's wrong for us, make it a coupon / cart.go sum -= discount=>x"},
			want:  []string{"success checks", "unknown"},
		},
		"an addition after Esc": {
			turns: []string{work + " / esc", "oh and also keep the old flag working / cart.go / pass"},
			want:  []string{"unknown interrupt", "success checks"},
		},
		"a complaint after Esc": {
			turns: []string{work + " / reject", "no, that's the wrong file"},
			want:  []string{"failure correction", "unknown, retry"},
		},
		"after an API error": {
			turns: []string{work + " / error", "that didn't work"},
			want:  []string{"unknown api-error", "unknown"},
		},
		"approval": {
			turns: []string{"add a discount / cart.go", "perfect, that works"},
			want:  []string{"success approval", "unknown"},
		},
	})
}

func TestSteeringLiftsOnlyOnce(t *testing.T) {
	all := play("add a store / a.go", "no, that's not what I asked for / a.go")
	if all[1].Recap().RetriedBy("no, I meant the interface") {
		t.Error("a second redirection is taken for a second failure")
	}
}

func TestWhatBecameOfTheWork(t *testing.T) {
	const work = "add a discount to the cart / cart.go =>sum -= discount"
	checkAll(t, map[string]story{
		"committed": {
			turns: []string{work, "what does the tax module do? / read", "commit this / +git commit -am Discount"},
			want:  []string{"success committed", "unknown", "success done"},
		},
		"rewritten, and then committed": {
			turns: []string{work, "make it a percentage / cart.go sum -= discount=>sum *= rate", "commit / -git commit"},
			want:  []string{"unknown", "success committed", "unknown"},
		},
		"a commit is only spoken of": {
			turns: []string{work, "what did the last commit change? / +git show"},
			want:  []string{"unknown", "unknown"},
		},
		"delegated and merged": {
			turns: []string{"build the importer / delegate", "merged"},
			want:  []string{"success committed", "unknown"},
		},
		"thrown away": {
			turns: []string{work + " / pass", "start over / +git checkout -- cart.go / coupon.go"},
			want:  []string{"failure discarded", "unknown"},
		},
		"another file is thrown away": {
			turns: []string{work, "restore the lock file / +git restore go.sum"},
			want:  []string{"unknown", "success done"},
		},
		"no longer wanted": {
			turns: []string{work, "never mind, we don't need discounts / +git reset --hard"},
			want:  []string{"unknown", "success done"},
		},
		"a proposal is carried out": {
			turns: []string{"how should we model discounts? / read", "yes, go ahead / cart.go"},
			want:  []string{"success accepted", "unknown"},
		},
	})
}

func TestARecapWithNoReading(t *testing.T) {
	r := judge.NewRecap("add a discount to the cart", false)
	for prompt, want := range map[string]bool{
		"that didn't work":                     true,
		"go on":                                false,
		"the login page doesn't work any more": false,
	} {
		if got := r.RetriedBy(prompt); got != want {
			t.Errorf("%q: got %v, want %v", prompt, got, want)
		}
	}
	failing := r.With(play("add a discount to the cart / cart.go / -make test")[0].Recap())
	if !failing.RetriedBy("go on") || failing.RetriedBy("add a coupon to the cart") {
		t.Errorf("after a reading that shows a failing check: %+v", failing)
	}
}
