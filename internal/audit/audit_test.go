package audit

import (
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"example.com/router/hooks"
)

func run(message string) Entry {
	return Entry{Time: time.Now(), Hook: "lint", Event: hooks.PostEdit, Status: hooks.Failed, Message: message}
}

func mustAppend(t *testing.T, trail Trail, entries ...Entry) {
	t.Helper()
	if err := trail.Append(entries...); err != nil {
		t.Error(err)
	}
}

func read(t *testing.T, trail Trail) ([]Entry, hooks.Stats) {
	t.Helper()
	entries, counts, err := trail.Read()
	if err != nil {
		t.Fatal(err)
	}
	return entries, counts[hooks.PostEdit]["lint"]
}

func TestReadingCreatesNothing(t *testing.T) {
	home := t.TempDir()
	if entries, stats := read(t, In(home)); len(entries) != 0 || stats.Runs != 0 {
		t.Errorf("got %v and %+v", entries, stats)
	}
	if left, _ := os.ReadDir(home); len(left) > 0 {
		t.Errorf("left %v", left)
	}
}

func TestManyWritersStayUnderTheCapAndAreAllCounted(t *testing.T) {
	const writers, each = 8, 12_500
	home := t.TempDir()
	// Writers race within a round. A round fills less than a generation, so none
	// can fall two rotations behind, however busy the machine.
	const batch = 125
	for range each / batch {
		var wg sync.WaitGroup
		for range writers {
			wg.Go(func() {
				for range batch / 5 {
					mustAppend(t, In(home), run(""), run(""), run(""), run(""), run(""))
				}
			})
		}
		wg.Wait()
	}

	entries, stats := read(t, In(home))
	if stats.Runs != writers*each || stats.Failures != stats.Runs || len(entries) < 1000 {
		t.Errorf("got %+v and %d entries", stats, len(entries))
	}
	files, _ := filepath.Glob(filepath.Join(home, "audit", "*"))
	for _, name := range files {
		if info, err := os.Stat(name); err != nil || info.Size() > 2*MaxGeneration {
			t.Errorf("%s: %v, %v", name, info.Size(), err)
		}
	}
}

func TestInterruptedRotationCountsNothingTwice(t *testing.T) {
	trail := In(t.TempDir())
	written := 0
	fill := func() (replaced []byte) {
		replaced, _ = os.ReadFile(trail.older)
		for {
			mustAppend(t, trail, run(strings.Repeat("no ", 300)))
			written++
			if _, err := os.Stat(trail.current); err != nil {
				return replaced
			}
		}
	}
	fill()
	replaced := fill()
	// Undo the rotation's last step.
	if err := os.Rename(trail.older, trail.current); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(trail.older, replaced, 0o600); err != nil {
		t.Fatal(err)
	}
	for range 2 {
		if _, stats := read(t, trail); stats.Runs != written {
			t.Errorf("counted %d runs of %d", stats.Runs, written)
		}
		fill()
	}
}

func TestMessagesAreRedactedAndClipped(t *testing.T) {
	trail := In(t.TempDir())
	key := "sk-ant-api03-" + strings.Repeat("aB3xY9", 8)
	mustAppend(t, trail, run("bad key "+key+strings.Repeat(" and more", 1<<16)))
	entries, _ := read(t, trail)
	if got := entries[0].Message; strings.Contains(got, "aB3xY9") || len(got) > MaxMessage {
		t.Errorf("kept %d bytes: %.80s", len(got), got)
	}
}
