package intent_test

import (
	"os"
	"strings"
	"testing"

	"example.com/router/trajectories/intent"
)

func TestStatedStakes(t *testing.T) {
	for _, prompt := range []string{
		"prod is down, find the root cause",
		"Production is completely down!!",
		"prod's on fire",
		"the production database is unreachable",
		"our site went down after the deploy, fix it",
		"checkout is broken in production",
		"why is prod down?",
		"roll back the release because the website is offline",
		"we have an outage",
		"we're in the middle of an incident",
		"SEV1: logins fail",
		"production outage, look at the gateway logs",
		"URGENT: the invoices have wrong totals",
		"customers can't pay",
		"nobody can log in since the deploy",
		"that migration took down prod",
		"we're losing money every minute",
		"customer data is being corrupted",
		"we've been hacked",
		"think hard about whether this migration is safe",
		"Think really carefully before you touch the schema",
		"rename the column. think harder this time",
		"I need you to think this through",
		"please reason carefully about the locking",
		"be extra careful, this touches billing",
		"don't rush, think deeply",
		"take your time and get this right",
		"this is critical, the audit is tomorrow",
		"the stakes are high here",
		"we can't afford to get this wrong",
		"la prod est down",
		"production is returning 500s for every request",
		"all users are locked out",
		"there's a security breach",
		"give this some deep thought",
	} {
		if intent.Stakes(prompt) == "" {
			t.Errorf("Stakes(%q) is empty, want a reason", prompt)
		}
	}
}

// The sentences are model-written and model-labelled. Each stands under its reason, or
// under "none". Some are beyond any rule of words, so a few may be misread.
func TestStakesInManyWordings(t *testing.T) {
	data, err := os.ReadFile("testdata/stakes.txt")
	if err != nil {
		t.Fatal(err)
	}
	for _, section := range strings.Split(string(data), "# ")[1:] {
		lines := strings.Split(strings.TrimSpace(section), "\n")
		reason, prompts := lines[0], lines[1:]
		var misread []string
		for _, prompt := range prompts {
			if stated := intent.Stakes(prompt) != ""; stated == (reason == "none") {
				misread = append(misread, prompt)
			}
		}
		allowed := len(prompts) / 5
		if reason == "none" {
			allowed = len(prompts) / 50
		}
		if len(misread) > allowed {
			t.Errorf("%s: misread %d, want at most %d: %q", reason, len(misread), allowed, misread)
		}
	}
}

func TestStakesThatAreOnlyMentioned(t *testing.T) {
	for _, prompt := range []string{
		"",
		"fix the typo in the readme",
		"prod is not down, it was my vpn",
		"prod isn't down",
		"is prod down?",
		"prod was down yesterday, write the postmortem",
		"prod went down last week, add a note to the docs",
		"page the on-call engineer if prod is down",
		"when the site is down, show the maintenance page",
		"add a banner that says the site is down",
		`rename the "prod is down" alert`,
		"change the text “think hard” to bold",
		"grep for 'think hard' in the prompts",
		"`think hard` is a keyword, document it",
		"add a prod down alert",
		"the staging site is down",
		"the production build is failing on a type error",
		"write a runbook for a production outage",
		"update the incident template",
		"don't think hard, just commit",
		"no need to think carefully about this",
		"you don't have to think hard here",
		"I think hard-coding it is fine",
		"this is not critical",
		"not urgent, but rename the folder",
		"fix the critical findings",
		"inline the critical css",
		"be careful not to commit the env file",
		"make sure customers can't see other carts",
		"save the draft to avoid losing data",
		"scroll the site down",
		"the test is called prod is down",
		"commit with the message: think hard",
		"customers can't change their avatar, add that",
		"move everything down by 4px",
		"fix the typo in docs/think-hard.md",
	} {
		if got := intent.Stakes(prompt); got != "" {
			t.Errorf("Stakes(%q) = %q, want none", prompt, got)
		}
	}
}
