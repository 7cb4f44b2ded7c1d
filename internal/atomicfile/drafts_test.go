package atomicfile_test

import (
	"io"
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"example.com/router/internal/atomicfile"
)

func TestRemoveDraftsFindsWhatStreamMakes(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("an open draft cannot be removed")
	}
	dir := t.TempDir()
	path := filepath.Join(dir, "data")
	if err := atomicfile.Write(path, []byte("old"), 0o600); err != nil {
		t.Fatal(err)
	}
	err := atomicfile.Stream(path, 0o600, func(io.Writer) error { return atomicfile.RemoveDrafts(path) })
	if err == nil {
		t.Error("the draft was still there to be renamed")
	}
	if data, err := os.ReadFile(path); err != nil || string(data) != "old" {
		t.Errorf("got %q and error %v, want the old content", data, err)
	}
}
