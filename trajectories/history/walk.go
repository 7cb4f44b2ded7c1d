package history

import (
	"context"
	"iter"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"example.com/router/internal/git"
)

// MaxCommits is how many of the latest commits are read at most.
const MaxCommits = 100_000

// A Cursor says which commits have been read. The zero value is none.
type Cursor struct {
	Tips []string `json:"tips,omitempty"` // these, and all their ancestors
	Edge []string `json:"edge,omitempty"` // as far as a shallow clone then went

	// Recent are the IDs of the last few, to tell apart twins: commits that have
	// the same author, date and message, as those of a script do.
	Recent []string `json:"recent,omitempty"`
}

// batchSize is enough commits to repay starting git, and few enough to keep a
// transaction short. It grows with the history, since each transaction writes
// anew the pages that it touches, and a long history's indexes have more of them.
func batchSize(commits int) int {
	const least, batches = 200, 25
	return max(least, commits/batches)
}

// A Batch is some commits, parents first.
type Batch struct {
	Commits []Commit // without merges, which are no task of their own
	Cursor  Cursor   // once these are read too

	Done, Total int  // commits, with merges
	Cut         bool // older commits were left out
}

// Commits yields the latest commits that are not behind from, at most limit of
// them, oldest first. It ends after an error.
//
// A tip that a rebase has orphaned does no harm: the rewritten commits come
// again, under the IDs that they had.
func (r *Repo) Commits(ctx context.Context, from Cursor, limit int) iter.Seq2[Batch, error] {
	return func(yield func(Batch, error) bool) {
		if !slices.Equal(from.Edge, r.edge) {
			from = Cursor{Edge: r.edge}
		}
		nodes, cut, err := r.unread(ctx, from, limit)
		if err != nil {
			yield(Batch{}, err)
			return
		}
		isTip := func(hash string) bool { return slices.Contains(from.Tips, hash) }
		if len(nodes) > 0 && !slices.ContainsFunc(nodes[0].parents(), isTip) {
			from.Recent = nil // these may be the same commits, rewritten
		}
		chunks := slices.Collect(slices.Chunk(nodes, batchSize(len(nodes))))
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()

		// Diffs are most of the work, so git runs ahead on every core.
		type result struct {
			commits []Commit
			err     error
		}
		results := make([]chan result, len(chunks))
		batch := Batch{Cursor: from, Total: len(nodes), Cut: cut}
		for i, started := 0, 0; i < len(chunks); i++ {
			for ; started < min(len(chunks), i+min(runtime.GOMAXPROCS(0), 4)+1); started++ {
				done, chunk := make(chan result, 1), chunks[started]
				results[started] = done
				go func() {
					commits, err := r.describe(ctx, withoutMerges(chunk))
					done <- result{commits, err}
				}()
			}
			got := <-results[i]
			if got.err == nil {
				got.err = r.resolveReverts(ctx, got.commits)
			}
			batch.Commits = got.commits
			batch.Cursor = batch.Cursor.after(chunks[i], got.commits)
			batch.Done += len(chunks[i])
			if !yield(batch, got.err) || got.err != nil {
				return
			}
		}
	}
}

// A node is a commit's hash, followed by those of its parents.
type node []string

func (n node) parents() []string { return n[1:] }

func (r *Repo) unread(ctx context.Context, from Cursor, limit int) (nodes []node, cut bool, err error) {
	revisions := strings.Join(append([]string{r.head}, from.Tips...), "\n^") + "\n"
	out, err := git.Run(ctx, r.checkout, revisions,
		"rev-list", "--parents", "--date-order", "--reverse", "--ignore-missing", "--stdin",
		"--max-count="+strconv.Itoa(limit+1))
	for line := range strings.Lines(out) {
		nodes = append(nodes, strings.Fields(line))
	}
	return nodes[max(0, len(nodes)-limit):], len(nodes) > limit, err
}

func withoutMerges(nodes []node) (hashes []string) {
	for _, n := range nodes {
		if len(n.parents()) <= 1 {
			hashes = append(hashes, n[0])
		}
	}
	return hashes
}

// after returns the cursor once nodes have been read too, and numbers the IDs
// of any twins among their commits.
func (c Cursor) after(nodes []node, commits []Commit) Cursor {
	const maxRecent = 64
	c.Recent = slices.Clone(c.Recent)
	for i := range commits {
		id := commits[i].ID
		for n := 2; slices.Contains(c.Recent, commits[i].ID); n++ {
			commits[i].ID = id + "-" + strconv.Itoa(n)
		}
		c.Recent = append(c.Recent[max(0, len(c.Recent)+1-maxRecent):], commits[i].ID)
	}

	const maxTips = 256 // a dropped tip only has its commits read again
	tips := slices.Clone(c.Tips)
	for _, n := range nodes {
		tips = append(slices.DeleteFunc(tips, func(tip string) bool { return slices.Contains(n.parents(), tip) }), n[0])
	}
	c.Tips = tips[max(0, len(tips)-maxTips):]
	return c
}
