package rehearse

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"

	"example.com/router/internal/git"
)

// maxTree is the largest commit that is copied, in bytes of all its files.
const maxTree = 512 << 20

// A tree is the files of a commit or a copy, by their paths from its root.
type tree map[string]file

type file struct {
	text       string // for a link, its target
	executable bool
	link       bool
}

// tree reads the files of a commit: those that are named, or else all. No filter or
// attribute of the repository applies, and submodules are left out.
func (r repository) tree(ctx context.Context, commit string, only ...string) (tree, error) {
	listing, err := git.Run(ctx, r.dir, "", slices.Concat([]string{"ls-tree", "-r", "-z", "-l", commit, "--"}, only)...)
	if err != nil {
		return nil, err
	}
	type blob struct {
		path, mode string
		size       int
	}
	var blobs []blob
	var ids strings.Builder
	total := 0
	for row := range strings.SplitSeq(listing, "\x00") {
		about, name, _ := strings.Cut(row, "\t")
		cells := strings.Fields(about) // mode, type, id and size
		if len(cells) != 4 || cells[1] != "blob" {
			continue
		}
		size, err := strconv.Atoi(cells[3])
		if err != nil {
			return nil, fmt.Errorf("%s is not in this clone: it needs a full one", name)
		}
		blobs = append(blobs, blob{path: name, mode: cells[0], size: size})
		ids.WriteString(cells[2] + "\n")
		total += size
	}
	if total > maxTree {
		return nil, fmt.Errorf("the repository's files are over the limit of %d MiB", maxTree>>20)
	}

	contents, err := git.Run(ctx, r.dir, ids.String(), "cat-file", "--batch")
	if err != nil {
		return nil, err
	}
	files := tree{}
	for _, b := range blobs {
		_, rest, _ := strings.Cut(contents, "\n")
		if len(rest) <= b.size {
			return nil, fmt.Errorf("git gave only a part of %s", b.path)
		}
		files[b.path] = file{text: rest[:b.size], executable: b.mode == "100755", link: b.mode == "120000"}
		contents = rest[b.size+1:]
	}
	return files, nil
}

// trees returns what an attempt starts from, and the commit's own answer. The start is
// the parent, with the commit's tests and the check's own files.
func (r repository) trees(ctx context.Context, task Task) (start, answer tree, err error) {
	if start, err = r.tree(ctx, task.parent); err != nil {
		return nil, nil, err
	}
	if answer, err = r.tree(ctx, task.Commit); err != nil {
		return nil, nil, err
	}
	for _, name := range task.given {
		delete(start, name)
		if f, kept := answer[name]; kept {
			start[name] = f
		}
	}
	for _, name := range task.sources {
		if _, tests := splitTests(name, answer[name].text); tests != "" {
			start[name] = file{text: withTests(name, start[name].text, tests)}
		}
	}
	return start, answer, nil
}

// write puts the files into a folder. No path or link can lead a write out of it.
func (t tree) write(dir string) error {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	for _, name := range slices.Sorted(maps.Keys(t)) {
		if slices.Contains(strings.Split(strings.ToLower(name), "/"), ".git") {
			continue // git itself would refuse to check that out
		}
		if err := t[name].write(root, name); err != nil {
			return err
		}
	}
	return nil
}

func (f file) write(root *os.Root, name string) error {
	if err := root.MkdirAll(path.Dir(name), 0o700); err != nil {
		return err
	}
	switch {
	case f.link:
		return root.Symlink(f.text, name)
	case f.executable:
		return root.WriteFile(name, []byte(f.text), 0o700)
	}
	return root.WriteFile(name, []byte(f.text), 0o600)
}

// readBack returns the files of a copy that an agent has worked in. Of those that the
// start does not have, it leaves out links, large files and what a build has made.
func readBack(dir string, start tree) (tree, error) {
	const largestNew = 1 << 20
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, err
	}
	defer root.Close()

	names := map[string]bool{}
	for name := range start {
		names[name] = true
	}
	err = fs.WalkDir(root.FS(), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && slices.Contains(madeFolders, entry.Name()) {
			return fs.SkipDir
		}
		names[name] = true
		return err
	})
	if err != nil {
		return nil, err
	}

	files := tree{}
	for name := range names {
		was := start[name]
		info, err := root.Lstat(name)
		switch {
		case was.link:
			files[name] = was
		case errors.Is(err, fs.ErrPermission):
			return nil, err
		case err != nil || !info.Mode().IsRegular() || info.Size() > int64(len(was.text))+largestNew:
			// It is gone, or is no longer a file that can be carried over.
		default:
			text, err := root.ReadFile(name)
			if err != nil {
				return nil, err
			}
			files[name] = file{text: string(text), executable: info.Mode()&0o100 != 0}
		}
	}
	return files, nil
}
