package redact

import "strings"

// table hides the values of a name that fills a cell: those beside it in a
// Markdown row, and those below it in a column of Markdown, CSV or TSV.
func (sc *scanner) table(name span) {
	const longestCell = 48
	s := sc.text
	after := skipAny(s, name.end, " *"+quotes)
	separator := byteAt(s, after)
	if !oneOf(separator, "|,;\t\r\n") {
		return
	}
	line := lineAround(s, name.start)
	before := s[line.start:name.start]
	last := strings.LastIndexAny(before, "|,;\t")
	if is(separator, lineBreak) {
		if last < 0 {
			return
		}
		separator = before[last]
	}
	label := before[strings.LastIndexByte(before, separator)+1:]
	if len(label) > longestCell || strings.Count(strings.TrimSpace(label), " ") > 2 {
		return
	}
	below, hasNext := lineAfter(s, line.end)
	isRule := hasNext && strings.Contains(below.of(s), "--") && strings.Trim(below.of(s), "|-+: ") == ""
	if separator == '|' && after < line.end && (isRule || strings.HasPrefix(strings.TrimSpace(before), "|")) {
		sc.cellsBeside(span{after, line.end}, isRule)
	}
	if !hasNext || sc.rows.start <= name.start && name.start < sc.rows.end {
		return
	}
	column := strings.Count(before, string(separator))
	switch {
	case separator == '|' && isRule:
		sc.column(line, below.end, separator, column)
	case separator != '|' && isHeaderRow(line.of(s), separator):
		sc.column(line, line.end, separator, column)
	}
}

// isHeaderRow reports whether a line is nothing but the names of columns.
func isHeaderRow(line string, separator byte) bool {
	for name := range strings.SplitSeq(line, string(separator)) {
		if name = strings.Trim(name, quotes); name == "" || name[0] == ' ' || !only(name, wordByte|blank) {
			return false
		}
	}
	return true
}

// cellsBeside hides the values in the rest of a row, which starts at a bar. In a
// header the other cells are names, unless they look secret.
func (sc *scanner) cellsBeside(rest span, isHeader bool) {
	s := sc.text
	for i := 1; ; i++ {
		cell, ok := cellOf(s, rest, '|', i)
		if !ok {
			return
		}
		text := cell.of(s)
		isNext := i == 1 && !isHeader && !contains(text, blank) && !describes(text) && !isCode(text)
		sc.hide(when(!placeholder(text) && (isNext || looksSecret(text)), cell))
	}
}

// column hides one cell of each line after the break at end, for as long as the
// lines have as many cells as the header.
func (sc *scanner) column(header span, end int, separator byte, index int) {
	s := sc.text
	cells := strings.Count(header.of(s), string(separator))
	for row, ok := lineAfter(s, end); ok; row, ok = lineAfter(s, row.end) {
		if strings.Count(row.of(s), string(separator)) < cells {
			return
		}
		if cell, _ := cellOf(s, row, separator, index); !placeholder(cell.of(s)) && !describes(cell.of(s)) {
			sc.hide(cell)
		}
		sc.rows = span{end, row.end}
	}
}

// cellOf returns the content of a row's cell, counted from 0.
func cellOf(s string, row span, separator byte, index int) (span, bool) {
	for range index {
		n := strings.IndexByte(row.of(s), separator)
		if n < 0 {
			return span{}, false
		}
		row.start += n + 1
	}
	if n := strings.IndexByte(row.of(s), separator); n >= 0 {
		row.end = row.start + n
	}
	return trim(s, row, " *"+quotes), true
}
