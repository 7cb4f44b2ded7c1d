// Package ui lays out text for a terminal or a pipe.
//
// Whatever passes through it is made safe for a terminal, so callers hand it
// users' text as it is. Colour is used only on a terminal, and never under
// NO_COLOR.
package ui

import (
	"bytes"
	"fmt"
	"io"
	"os"

	"golang.org/x/term"

	"example.com/router/internal/textio"
)

// The width of a page in a pipe, and its bounds on a terminal.
const (
	defaultWidth = 80
	minWidth     = 40
	maxWidth     = 120
)

// A Style is a way to set text apart.
type Style int

// The styles.
const (
	Plain Style = iota
	Strong
	Faint
	Good
	Bad
	Caution
)

// A Page gathers output, to write it all at once.
type Page struct {
	Width int

	w      io.Writer
	colour bool
	buf    bytes.Buffer
}

// IsTerminal reports whether a reader or a writer is a terminal.
func IsTerminal(stream any) bool {
	f, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(f.Fd()))
}

// NewPage returns a page that suits w.
func NewPage(w io.Writer, getenv func(string) string) *Page {
	p := &Page{Width: defaultWidth, w: w}
	if IsTerminal(w) {
		p.colour = getenv("NO_COLOR") == "" && getenv("TERM") != "dumb"
		if width, _, err := term.GetSize(int(w.(*os.File).Fd())); err == nil && width > 0 {
			p.Width = min(max(width, minWidth), maxWidth)
		}
	}
	return p
}

// Flush writes out what has been gathered.
func (p *Page) Flush() error {
	_, err := p.buf.WriteTo(p.w)
	return err
}

// Printf adds a line as it is, however long.
func (p *Page) Printf(format string, args ...any) {
	p.buf.WriteString(textio.Printable(fmt.Sprintf(format, args...)) + "\n")
}

// Text adds a paragraph, wrapped to the page.
func (p *Page) Text(style Style, format string, args ...any) {
	for _, line := range wrap(textio.Printable(fmt.Sprintf(format, args...)), p.Width) {
		p.buf.WriteString(p.paint(style, line) + "\n")
	}
}

// Heading starts a section.
func (p *Page) Heading(title string) {
	if p.buf.Len() > 0 {
		p.buf.WriteByte('\n')
	}
	p.Text(Strong, "%s", title)
}

func (p *Page) paint(style Style, s string) string {
	if !p.colour || style == Plain || s == "" {
		return s
	}
	sgr := [...]string{Strong: "1", Faint: "2", Good: "32", Bad: "31", Caution: "33"}
	return "\x1b[" + sgr[style] + "m" + s + "\x1b[m"
}
