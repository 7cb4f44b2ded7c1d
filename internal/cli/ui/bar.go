package ui

import (
	"fmt"
	"io"
	"strings"

	"example.com/router/internal/textio"
)

// A Bar shows progress on one line of a terminal. Anywhere else it shows nothing.
type Bar struct {
	w     io.Writer
	shown string
}

// NewBar returns a bar that suits w.
func NewBar(w io.Writer, getenv func(string) string) *Bar {
	if !IsTerminal(w) || getenv("TERM") == "dumb" {
		w = io.Discard
	}
	return &Bar{w: w}
}

// Show draws the bar with done of total filled.
func (b *Bar) Show(label string, done, total int64) {
	const width = 20
	share := min(1, float64(done)/float64(max(total, 1)))
	filled := int(share * width)
	cells := strings.Repeat("█", filled) + strings.Repeat("░", width-filled)
	b.draw(fmt.Sprintf("%-18s%s %4s", label, cells, textio.Percent(share)))
}

// Clear takes the bar away.
func (b *Bar) Clear() { b.draw("") }

func (b *Bar) draw(line string) {
	if line != b.shown {
		b.shown = line
		fmt.Fprint(b.w, "\r\x1b[K", line)
	}
}
