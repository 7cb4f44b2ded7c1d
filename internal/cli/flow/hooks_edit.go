package flow

import (
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"example.com/router/internal/cli/ui"
	"example.com/router/internal/ops"
)

func (c commands) preEdit() *cobra.Command {
	var req ops.EditRequest
	cmd := &cobra.Command{
		Use:   "pre-edit FILE",
		Short: "Say what is known of a file before it is changed",
		Long: `Say what is known of a file: its tests, the files that change with it, earlier
changes and what went wrong in them, lessons, and an agent that suits it.`,
		Example: `  router hooks pre-edit src/login.go
  router hooks pre-edit src/old.go --operation delete --json`,
		Args: cobra.MaximumNArgs(1),
	}
	cmd.Flags().StringVarP(&req.FilePath, "file", "f", "", "the `file`, if not an argument")
	cmd.Flags().StringVarP(&req.Operation, "operation", "o", "modify", "create, modify or delete")
	return operation[ops.EditAdvice]{
		subject: &req.FilePath,
		do:      with(&req, (*ops.Operations).PreEdit),
		text:    printEditAdvice,
	}.attach(c, cmd)
}

func printEditAdvice(p *ui.Page, a ops.EditAdvice) {
	p.Text(ui.Strong, "%s (%s)", a.FilePath, a.FileType)
	if a.SuggestedAgent != "" {
		p.Printf("Suggested agent: %s", a.SuggestedAgent)
	}
	printSection(p, "Related files", a.RelatedFiles, func(r ops.RelatedFile) []string {
		return []string{r.Reason, r.Path}
	})
	printSection(p, "Earlier changes", a.SimilarEdits, func(e ops.PastEdit) []string {
		return []string{e.Time.Format(time.DateOnly), string(e.Kind), e.Outcome, e.Task}
	})
	printSection(p, "Lessons", a.Lessons, oneCell)
}

func (c commands) postEdit() *cobra.Command {
	var req ops.EditOutcome
	cmd := &cobra.Command{
		Use:   "post-edit FILE",
		Short: "Record how an edit went",
		Long: `Record how an edit went, with a quality of 0.9 for a success and 0.3 for a
failure.`,
		Example: `  router hooks post-edit src/login.go --success true
  router hooks post-edit --file src/login.go --success false --outcome "broke the build"`,
		Args: cobra.MaximumNArgs(1),
	}
	f := cmd.Flags()
	f.StringVarP(&req.FilePath, "file", "f", "", "the `file`, if not an argument")
	f.StringVarP(&req.Outcome, "outcome", "o", "", "what was done or went wrong, as `text`")
	f.StringVarP(&req.MemoryKey, "memory-key", "m", "", "also keep a note under this `key`")
	successFlag(cmd, &req.Success, "whether it worked (default true)")
	return operation[ops.Recorded]{
		subject: &req.FilePath,
		do:      with(&req, (*ops.Operations).PostEdit),
		text:    printRecorded,
	}.attach(c, cmd)
}

// successFlag adds --success, which leaves to nil unless it is given.
func successFlag(cmd *cobra.Command, to **bool, usage string) {
	cmd.Flags().BoolFuncP("success", "s", usage, func(value string) error {
		succeeded, err := strconv.ParseBool(value)
		*to = &succeeded
		return err
	})
}

func printRecorded(p *ui.Page, r ops.Recorded) {
	if r.Recorded {
		p.Printf("Recorded a %s, quality %v (%s).", r.Verdict.Outcome, r.Quality, r.ID)
	} else {
		p.Printf("Nothing was recorded.")
	}
}
