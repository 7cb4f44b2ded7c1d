package reasoningbank_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"example.com/router/embed"
	"example.com/router/reasoningbank"
	"example.com/router/store"
)

func vectorFile(t *testing.T, dir string) string {
	t.Helper()
	files, err := filepath.Glob(filepath.Join(dir, reasoningbank.VectorsDir, "attempt-*.hnsw"))
	noError(t, err)
	if len(files) != 1 {
		t.Fatalf("vector files: %q", files)
	}
	return files[0]
}

func readAll(t *testing.T, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

// fill adds tasks to the bank in dir, and closes it.
func fill(t *testing.T, dir string, tasks ...string) {
	t.Helper()
	bank := openAt(t, dir, reasoningbank.Options{})
	recordTasks(t, bank, tasks...)
	if err := bank.Close(); err != nil {
		t.Fatal(err)
	}
}

func TestVectorFileIsRebuilt(t *testing.T) {
	const want, query = "fix the flaky login test", "the login test is flaky"
	var others []string
	for i := range 300 {
		others = append(others, fmt.Sprintf("export report %d as a spreadsheet", i))
	}
	// Each fault turns the file's bytes, now and before the wanted task, into others.
	faults := map[string]func(now, before []byte) []byte{
		"missing":   func(_, _ []byte) []byte { return nil },
		"empty":     func(_, _ []byte) []byte { return []byte{} },
		"cut short": func(now, _ []byte) []byte { return now[:len(now)/8] },
		"stale":     func(_, before []byte) []byte { return before },
		"corrupt": func(now, _ []byte) []byte {
			for i := 4096; i < len(now); i += 7 {
				now[i] ^= 0x55
			}
			return now
		},
		"of another bank": func(_, _ []byte) []byte {
			dir := t.TempDir()
			fill(t, dir, append(others, "sharpen the logo")...)
			return readAll(t, vectorFile(t, dir))
		},
	}
	for name, fault := range faults {
		for _, mapped := range []bool{false, true} {
			t.Run(fmt.Sprintf("%s/mapped=%v", name, mapped), func(t *testing.T) {
				dir := t.TempDir()
				fill(t, dir, others...)
				path := vectorFile(t, dir)
				before := readAll(t, path)
				fill(t, dir, want)
				bank := openAt(t, dir, reasoningbank.Options{})
				if mapped {
					retrieved(t, bank, query, 1)
				}
				var err error
				if data := fault(readAll(t, path), before); data == nil {
					err = os.Remove(path)
				} else {
					err = os.WriteFile(path, data, 0o600)
				}
				if got := retrieved(t, bank, query, 1); err != nil || !slices.Equal(got, []string{want}) {
					t.Errorf("found %q, %v", got, err)
				}
			})
		}
	}
}

func TestDatabasePutBackToAnEarlierCopy(t *testing.T) {
	for _, since := range []int{0, 1, 2, 3} {
		dir := t.TempDir()
		path := filepath.Join(dir, store.FileName)
		fill(t, dir, "write the changelog")
		backup := readAll(t, path)
		fill(t, dir, "profile the image resizer", "upgrade the linter")
		if err := os.WriteFile(path, backup, 0o600); err != nil {
			t.Fatal(err)
		}
		tasks := []string{"translate the settings menu", "cache the user avatars", "paginate the invoices"}[:since]
		fill(t, dir, tasks...)

		bank := openAt(t, dir, reasoningbank.Options{})
		for _, task := range tasks {
			if got := retrieved(t, bank, task+" again", 1); !slices.Equal(got, []string{task}) {
				t.Errorf("after %d: %q found %q", since, task, got)
			}
		}
		if got := retrieved(t, bank, "profile the image resizer", 1); got != nil {
			t.Errorf("after %d: a lost task found %q", since, got)
		}
	}
}

// A mirror is another vector space, whose server may be down.
type mirror struct{ down *bool }

func (mirror) Space() string { return "mirror" }

func (m mirror) Embed(ctx context.Context, texts []string) ([][]float32, error) {
	if *m.down {
		return nil, errors.New("connection refused")
	}
	vectors, err := embed.Builtin{}.Embed(ctx, texts)
	for _, v := range vectors {
		slices.Reverse(v)
	}
	return vectors, err
}

func TestChangingTheEmbedder(t *testing.T) {
	const old, recent = "fix the flaky login test", "paginate the invoices"
	dir, down := t.TempDir(), true
	fill(t, dir, old)
	bank := openAt(t, dir, reasoningbank.Options{Embedder: mirror{&down}})
	recordTasks(t, bank, recent)
	if got := retrieved(t, bank, recent, 1); !slices.Equal(got, []string{recent}) {
		t.Errorf("with the embedder down, the same text found %q", got)
	}
	down = false
	for _, task := range []string{old, recent} {
		if got := retrieved(t, bank, task+" again", 1); !slices.Equal(got, []string{task}) {
			t.Errorf("%q found %q", task, got)
		}
	}
}
