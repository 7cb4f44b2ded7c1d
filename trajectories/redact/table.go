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
	isRule := hasNext && isRuleRow(below.of(s))
	if separator == '|' && after < line.end && byteAt(s, after+1) != '|' {
		isRow := strings.HasPrefix(strings.TrimSpace(before), "|") || followsRule(s, line)
		mayBeRow := line.end-line.start < reach && !isPipeline(s[after:line.end])
		if isRow || isRule || mayBeRow {
			sc.cellsBeside(span{after, line.end}, isRule || !isRow)
		}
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

// isRuleRow reports whether a line is the dashes below a Markdown table's header.
func isRuleRow(line string) bool {
	return strings.Contains(line, "--") && strings.Trim(line, "|-+: \r") == ""
}

// followsRule reports whether only rows with bars stand between a line and such dashes.
func followsRule(s string, line span) bool {
	above := s[max(0, line.start-reach):line.start]
	for above != "" {
		above = above[:len(above)-1]
		start := strings.LastIndexByte(above, '\n') + 1
		if row := above[start:]; !strings.Contains(row, "|") || isRuleRow(row) {
			return strings.Contains(row, "|")
		}
		above = above[:start]
	}
	return false
}

// isPipeline reports whether what follows a bar is a program whose name would pass
// for a password.
func isPipeline(rest string) bool {
	program := value(rest, skipAny(rest, 0, "| ")).of(rest)
	return strings.HasSuffix(program, "sum") || listed(program, "base64 base32 python2 python3 sqlite3")
}

// insertedValues hides what SQL's INSERT gives to the column that a name stands for.
func (sc *scanner) insertedValues(name span) {
	s := upTo(sc.text, name.end, reach)
	if !oneOf(byteAt(s, skipAny(s, name.end, quotes+" ")), ",)") {
		return
	}
	const inList = wordByte | space
	closed := name.end
	for closed < len(s) && (is(s[closed], inList) || oneOf(s[closed], quotes+",")) {
		closed++
	}
	keyword := skipAny(s, closed, ") \t\r\n")
	if !hasPrefixFold(s[keyword:], "values") {
		return
	}
	before := s[max(0, name.start-reach):name.start]
	wanted := strings.Count(before[strings.LastIndexByte(before, '(')+1:], ",")
	column, depth := 0, 0
	for i := keyword + len("values"); i < len(s) && s[i] != ';'; i++ {
		switch c := s[i]; {
		case c == '(':
			depth++
		case c == ')':
			depth--
		case c == ',' && depth == 0:
			column = 0
		case c == ',' && depth == 1:
			column++
		case depth == 0 && !is(c, space):
			return
		case oneOf(c, quotes):
			v := value(s, i)
			sc.hide(when(column == wanted && !placeholder(v.of(s)), v))
			i = max(i, v.end)
		}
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
// header, or a line that may be no row, a cell counts only if it looks secret.
func (sc *scanner) cellsBeside(rest span, inDoubt bool) {
	s := sc.text
	for i := 1; ; i++ {
		cell, ok := cellOf(s, rest, '|', i)
		if !ok {
			return
		}
		text := cell.of(s)
		isNext := i == 1 && !inDoubt && !contains(text, blank) && !describes(text) && !isCode(text)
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
