package install

import (
	"bytes"
	"crypto/rand"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"example.com/router/internal/atomicfile"
)

// retiredSuffix ends the name of a binary that was moved aside while it ran.
const retiredSuffix = ".retired"

// bin holds the binary and the receipt. It does not follow ROUTER_HOME, so that
// an installation is found whatever the environment.
func (f Folder) bin() string { return filepath.Join(f.DefaultHome(), "bin") }

func (f Folder) binary() string {
	if f.windows {
		return filepath.Join(f.bin(), "router.exe")
	}
	return filepath.Join(f.bin(), "router")
}

// copyBinary makes the installed binary a copy of the program at executable.
func (f Folder) copyBinary(executable string) error {
	program, err := os.ReadFile(executable)
	if err != nil {
		return err
	}
	if f.windows && !holds(f.binary(), program) {
		if err := f.retireBinary(); err != nil {
			return err
		}
	}
	return write(f.binary(), program, 0o700)
}

// retireBinary frees the binary's name. Windows neither replaces nor deletes a
// program that is running, as an MCP server may be, but it does rename one.
func (f Folder) retireBinary() error {
	err := os.Rename(f.binary(), filepath.Join(f.bin(), rand.Text()+retiredSuffix))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	entries, err := os.ReadDir(f.bin())
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	for _, entry := range entries {
		if strings.HasSuffix(entry.Name(), retiredSuffix) {
			_ = os.Remove(filepath.Join(f.bin(), entry.Name())) // one that still runs goes next time
		}
	}
	return err
}

// removeBinary removes the binary, the receipt, and the folders that held only them.
func (f Folder) removeBinary() error {
	if err := f.retireBinary(); err != nil {
		return err
	}
	if err := os.RemoveAll(f.receipt()); err != nil {
		return err
	}
	removeIfEmpty(f.bin())
	removeIfEmpty(f.DefaultHome())
	return nil
}

// sameProgram reports whether two files are one build. It compares their sizes and
// their starts, where the Go linker writes a hash of the whole program.
func sameProgram(a, b string) bool {
	sizeA, startA, errA := startOf(a)
	sizeB, startB, errB := startOf(b)
	return errA == nil && errB == nil && sizeA == sizeB && bytes.Equal(startA, startB)
}

func startOf(path string) (size int64, start []byte, err error) {
	const length = 64 << 10
	file, err := os.Open(path)
	if err != nil {
		return 0, nil, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return 0, nil, err
	}
	start, err = io.ReadAll(io.LimitReader(file, length))
	return info.Size(), start, err
}

// write replaces a file unless it is already so, which spares running sessions
// a reload.
func write(path string, data []byte, perm fs.FileMode) error {
	if holds(path, data) {
		return os.Chmod(path, perm)
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return atomicfile.Write(path, data, perm)
}

func holds(path string, data []byte) bool {
	old, err := os.ReadFile(path)
	return err == nil && bytes.Equal(old, data)
}

// removeIfEmpty removes an empty folder, but not a link to one.
func removeIfEmpty(dir string) {
	if info, err := os.Lstat(dir); err == nil && info.IsDir() {
		_ = os.Remove(dir) // it fails if anything is left
	}
}
