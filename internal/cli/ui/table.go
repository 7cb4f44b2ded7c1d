package ui

import (
	"strings"

	"github.com/clipperhouse/displaywidth"

	"example.com/router/internal/textio"
)

// A Table is rows in aligned columns. Its last column takes the room that is
// left on the page.
type Table struct {
	// Right has an "r" in the place of each column that is aligned to the right.
	Right string
	// Clip cuts the last column to one line instead of wrapping it.
	Clip bool

	rows []row
}

type row struct {
	style Style
	cells []string
}

// Row adds a row.
func (t *Table) Row(style Style, cells ...string) {
	const maxCell = 4096 // bytes; more than a page can show
	r := row{style, make([]string, len(cells))}
	for i, cell := range cells {
		r.cells[i] = textio.OneLine(textio.Clip(cell, maxCell))
	}
	t.rows = append(t.rows, r)
}

// Table adds a table, indented.
func (p *Page) Table(t *Table) {
	const (
		gap     = "  "
		minRest = 16 // columns that the last cell gets, however wide the others are
	)
	var widths []int
	for _, r := range t.rows {
		for i, cell := range r.cells {
			if i == len(widths) {
				widths = append(widths, 0)
			}
			widths[i] = min(max(widths[i], displaywidth.String(cell)), p.Width/2)
		}
	}
	for _, r := range t.rows {
		lead, rest := gap, ""
		for i, cell := range r.cells {
			right := i < len(t.Right) && t.Right[i] == 'r'
			if i == len(widths)-1 && !right {
				rest = cell
				break
			}
			cell = displaywidth.TruncateString(cell, widths[i], "…")
			padding := strings.Repeat(" ", widths[i]-displaywidth.String(cell))
			if right {
				lead += padding + cell + gap
			} else if widths[i] > 0 {
				lead += cell + padding + gap
			}
		}
		indent := displaywidth.String(lead)
		room := max(p.Width-indent, minRest)
		if t.Clip {
			rest = displaywidth.TruncateString(rest, room, "…")
		}
		for _, line := range wrap(rest, room) {
			p.buf.WriteString(p.paint(r.style, strings.TrimRight(lead+line, " ")) + "\n")
			lead = strings.Repeat(" ", indent)
		}
	}
}
