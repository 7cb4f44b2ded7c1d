// Package atomicfile replaces files so that a reader, or a crash, finds either
// the old content or the new.
package atomicfile

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// Write replaces the file at path with data. See [Stream].
func Write(path string, data []byte, perm fs.FileMode) error {
	return Stream(path, perm, func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	})
}

// Stream replaces the file at path with what write gives, unless write fails. It
// fills a draft in the same folder, syncs it and renames it. If path is a symbolic
// link, the link stays and its target is replaced, or created along with its folder.
func Stream(path string, perm fs.FileMode, write func(io.Writer) error) error {
	target, err := followLinks(path)
	if err != nil {
		return err
	}
	if target != path {
		if err := os.MkdirAll(filepath.Dir(target), 0o700); err != nil {
			return err
		}
	}
	draft, err := os.CreateTemp(filepath.Dir(target), "."+filepath.Base(target)+".*")
	if err != nil {
		return fmt.Errorf("%s: %w", path, errors.Unwrap(err)) // the draft's name would only confuse
	}
	defer os.Remove(draft.Name()) // after the rename there is nothing to remove
	defer draft.Close()

	if err := write(draft); err != nil {
		return err
	}
	if err := draft.Chmod(perm); err != nil {
		return err
	}
	if err := draft.Sync(); err != nil {
		return err
	}
	if err := draft.Close(); err != nil {
		return err
	}
	return os.Rename(draft.Name(), target)
}

// followLinks returns the file that path leads to, which need not exist.
func followLinks(path string) (string, error) {
	const maxLinks = 40
	for range maxLinks {
		target, err := os.Readlink(path)
		if err != nil {
			return path, nil //nolint:nilerr // it is no link
		}
		if !filepath.IsAbs(target) {
			// A ".." in the target starts from where the link really is.
			dir, err := filepath.EvalSymlinks(filepath.Dir(path))
			if err != nil {
				return "", err
			}
			target = filepath.Join(dir, target)
		}
		path = target
	}
	return "", fmt.Errorf("%s: too many symbolic links", path)
}
