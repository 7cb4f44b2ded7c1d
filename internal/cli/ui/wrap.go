package ui

import (
	"cmp"
	"strings"

	"github.com/clipperhouse/displaywidth"
)

// wrap breaks s into lines of at most width columns. It breaks at spaces, and
// within a word only if that is wider than a line.
func wrap(s string, width int) (lines []string) {
	for rest := range strings.SplitSeq(s, "\n") {
		for {
			end := lineEnd(rest, width)
			lines = append(lines, strings.TrimRight(rest[:end], " "))
			if rest = strings.TrimLeft(rest[end:], " "); rest == "" {
				break
			}
		}
	}
	return lines
}

// lineEnd returns how many bytes of s go on its first line.
func lineEnd(s string, width int) int {
	end, wordEnd, used := 0, 0, 0
	for chars := displaywidth.StringGraphemes(s); chars.Next(); end += len(chars.Value()) {
		if chars.Value() == " " && end > 0 && s[end-1] != ' ' {
			wordEnd = end
		}
		if used += chars.Width(); used > width && end > 0 {
			return cmp.Or(wordEnd, end)
		}
	}
	return end
}
