package agentfile

import (
	"bufio"
	"cmp"
	"io"
	"os"
	"strconv"
	"strings"

	"example.com/router/internal/textio"
	"example.com/router/routing"
)

// maxFrontmatter is how much of a file is read, far above any real frontmatter.
const maxFrontmatter = 64 << 10

// fieldsOf returns the frontmatter of a file, and whether it could be read.
func fieldsOf(path string) (map[string]string, bool) {
	// Opening a pipe or a device could block.
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return nil, false
	}
	f, err := os.Open(path)
	if err != nil {
		return nil, false
	}
	defer f.Close()
	return frontmatter(textio.NewReader(io.LimitReader(f, maxFrontmatter))), true
}

// routeOf returns the model and effort as a frontmatter writes them.
func routeOf(fields map[string]string) routing.Route {
	return routing.Route{Model: routing.Model(fields["model"]), Effort: routing.Effort(fields["effort"])}
}

// frontmatter returns the top-level keys between a file's two lines of dashes,
// each with its text on one line. It is not a YAML parser, because many agent
// files that Claude Code accepts are not valid YAML: their descriptions hold bare
// colons.
func frontmatter(r io.Reader) map[string]string {
	var fields map[string]string
	key := ""
	for lines := bufio.NewScanner(r); lines.Scan(); {
		line := lines.Text()
		text := strings.TrimSpace(line)
		switch {
		case text == "" || line[0] == '#':
		case text == "---" && fields == nil:
			fields = map[string]string{}
		case fields == nil:
			return nil
		case text == "---":
			for key, value := range fields {
				fields[key] = unquote(strings.TrimSpace(value))
			}
			return fields
		case line[0] == ' ' || line[0] == '\t':
			fields[key] += " " + text
		default:
			name, value, _ := strings.Cut(text, ":")
			key = strings.ToLower(strings.TrimSpace(name))
			fields[key] = strings.TrimLeft(value, " >|+-") // and the mark of a block of text
		}
	}
	return nil
}

func unquote(value string) string {
	if len(value) < 2 || value[0] != value[len(value)-1] {
		return value
	}
	switch inside := value[1 : len(value)-1]; value[0] {
	case '\'':
		return strings.ReplaceAll(inside, "''", "'")
	case '"':
		text, _ := strconv.Unquote(value)
		return cmp.Or(text, inside)
	}
	return value
}
