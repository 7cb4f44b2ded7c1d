// Package migrations holds the bank's schema as numbered SQL files.
//
// A bank's format version is the number of the last file applied to it. A
// released file never changes: a new format is a new file.
package migrations

import (
	"embed"
	"io/fs"
	"strconv"
	"strings"
)

//go:embed *.sql
var files embed.FS

// A Migration brings a bank to one format version.
type Migration struct {
	Version int
	Name    string
}

// All returns every migration, oldest first.
func All() []Migration {
	entries, _ := files.ReadDir(".") // embedded, so it cannot fail
	all := make([]Migration, len(entries))
	for i, entry := range entries {
		number, _, _ := strings.Cut(entry.Name(), "_")
		all[i].Version, _ = strconv.Atoi(number) // a test checks the names
		all[i].Name = entry.Name()
	}
	return all
}

// Latest is the format version that this build writes.
func Latest() int {
	all := All()
	return all[len(all)-1].Version
}

// SQL returns the migration's statements.
func (m Migration) SQL() (string, error) {
	text, err := fs.ReadFile(files, m.Name)
	return string(text), err
}
