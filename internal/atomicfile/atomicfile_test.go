package atomicfile_test

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"testing"

	"example.com/router/internal/atomicfile"
	"example.com/router/internal/testenv"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func read(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	must(t, err)
	return string(data)
}

func TestAFailedWriteChangesNothing(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "settings.json")
	must(t, atomicfile.Write(path, []byte("old"), 0o600))

	failure := errors.New("no more")
	err := atomicfile.Stream(path, 0o600, func(w io.Writer) error {
		_, err := io.WriteString(w, "half of the new")
		must(t, err)
		return failure
	})
	if !errors.Is(err, failure) {
		t.Errorf("got %v, want %v", err, failure)
	}
	testenv.Equal(t, "the content", read(t, path), "old")
	files, err := os.ReadDir(dir)
	must(t, err)
	testenv.Equal(t, "the number of files", len(files), 1)
}

func TestALinkStaysAndItsTargetIsWritten(t *testing.T) {
	dir := t.TempDir()
	link := filepath.Join(dir, "settings.json")
	if err := os.Symlink(filepath.Join("dotfiles", "claude.json"), link); err != nil {
		t.Skip(err)
	}
	for _, content := range []string{"created", "replaced"} {
		must(t, atomicfile.Write(link, []byte(content), 0o600))
		testenv.Equal(t, "the target", read(t, filepath.Join(dir, "dotfiles", "claude.json")), content)
		_, err := os.Readlink(link)
		must(t, err)
	}
}

func TestALoopOfLinksIsRefused(t *testing.T) {
	link := filepath.Join(t.TempDir(), "loop")
	if err := os.Symlink("loop", link); err != nil {
		t.Skip(err)
	}
	if err := atomicfile.Write(link, nil, 0o600); err == nil {
		t.Error("got no error")
	}
}
