package claudecode

import (
	"path/filepath"
	"strings"

	"example.com/router/internal/userpath"
)

// InstructionImports implements [host.Host]. An import is a word that starts with @,
// outside code. A blank in its path is written "\ ".
func (h Host) InstructionImports(file, text string) []string {
	const escapedBlank = "\x00"
	var paths []string
	for _, prose := range outsideCode(text) {
		for word := range strings.FieldsSeq(strings.ReplaceAll(prose, `\ `, escapedBlank)) {
			path, isImport := strings.CutPrefix(word, "@")
			path, _, _ = strings.Cut(path, "#")
			if isImport && path != "" {
				path = strings.ReplaceAll(path, escapedBlank, " ")
				paths = append(paths, userpath.Abs(userpath.Home(h.getenv), filepath.Dir(file), path))
			}
		}
	}
	return paths
}

// outsideCode returns the parts of a Markdown text that are in no code block or span.
func outsideCode(text string) []string {
	var parts []string
	inBlock := false
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		if strings.HasPrefix(line, "```") || strings.HasPrefix(line, "~~~") {
			inBlock = !inBlock
			continue
		}
		for i, part := range strings.Split(line, "`") {
			if !inBlock && i%2 == 0 {
				parts = append(parts, part)
			}
		}
	}
	return parts
}
