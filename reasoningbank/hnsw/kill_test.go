//go:build unix

package hnsw

import (
	"bufio"
	"context"
	"flag"
	"fmt"
	"log"
	"math/rand/v2"
	"os"
	"os/exec"
	"slices"
	"sync"
	"testing"
	"time"
)

var (
	kills  = flag.Int("kills", 40, "number of writers that TestKilledWriters kills")
	victim = flag.String("victim", "", "write to this file until killed, instead of testing")
)

// window is the number of newest IDs that the victim keeps, enough for a graph.
const window = 2500

func TestMain(m *testing.M) {
	flag.Parse()
	if *victim != "" {
		log.Fatal(churn(*victim))
	}
	m.Run()
}

// churn adds, links, deletes and compacts for ever. After each round it prints the
// last ID, which acknowledges that round's entries and deletions.
func churn(path string) error {
	ctx := context.Background()
	w, err := Edit(ctx, path, stamp)
	for err == nil {
		var old []uint64
		last := w.Last() + 30
		for id := last - window; id > 0 && len(old) < w.Stats().Live+30-window; id-- {
			old = append(old, id)
		}
		fmt.Println(w.Last())
		steps := []func() error{
			func() error { return w.Delete(old...) },
			func() error { return w.Add(entriesOf(last-29, last)...) },
			func() error { return w.Link(ctx, 0) },
		}
		if w.Stats().Deleted > window/2 {
			steps = append(steps, func() error { return w.Compact(ctx) })
		}
		for i := 0; i < len(steps) && err == nil; i++ {
			err = steps[i]()
		}
	}
	return err
}

func TestKilledWriters(t *testing.T) {
	path := build(t, entriesOf(1, window))
	ctx, stop := context.WithCancel(t.Context())
	var reader sync.WaitGroup
	defer reader.Wait()
	defer stop()
	reader.Go(func() {
		for ctx.Err() == nil && !t.Failed() {
			readWhileWritten(t, path)
			time.Sleep(time.Millisecond)
		}
	})

	random := rand.New(rand.NewPCG(1, 1))
	for round := 0; round < *kills && !t.Failed(); round++ {
		acknowledged := runAndKill(t, path, time.Duration(random.IntN(8000))*time.Microsecond)
		update(t, path, func(w *Writer) {
			must(t, w.Verify())
			if w.Last() < acknowledged {
				t.Errorf("Last is %d after %d was acknowledged", w.Last(), acknowledged)
			}
			if round%10 == 9 {
				findAll(t, path, w.Last())
			}
			if round%4 == 0 { // No victim lives long enough to link a compacted file.
				must(t, w.Link(t.Context(), 0))
			}
		})
	}
}

func runAndKill(t *testing.T, path string, life time.Duration) (acknowledged uint64) {
	child := exec.CommandContext(t.Context(), os.Args[0], "-victim", path)
	child.Stderr = os.Stderr
	pipe, err := child.StdoutPipe()
	must(t, err)
	must(t, child.Start())
	for lines := bufio.NewScanner(pipe); lines.Scan(); {
		if acknowledged == 0 {
			time.Sleep(life)
			must(t, child.Process.Kill())
		}
		_, err := fmt.Sscan(lines.Text(), &acknowledged)
		must(t, err)
	}
	if err := child.Wait(); child.ProcessState.Exited() {
		t.Fatalf("the writer stopped by itself: %v", err)
	}
	return acknowledged
}

func readWhileWritten(t *testing.T, path string) {
	x, err := Open(path, stamp)
	if err != nil {
		t.Error(err)
		return
	}
	defer x.Close()
	for id := range uint64(10) {
		if hits, err := checkHits(t, x, x.Last()-window+id); err != nil || len(hits) == 0 {
			t.Errorf("%d hits, error %v", len(hits), err)
		}
	}
}

// findAll looks up each entry that must be there by its own vector.
func findAll(t *testing.T, path string, last uint64) {
	x, err := Open(path, stamp)
	must(t, err)
	defer x.Close()
	for id := last - window + 31; id <= last; id++ {
		hits, err := x.Search(vectorOf(id), window/100+1) // That many twins.
		must(t, err)
		if !slices.ContainsFunc(hits, func(h Hit) bool { return h.ID == id }) {
			t.Fatalf("entry %d is lost; Last is %d", id, last)
		}
	}
}
