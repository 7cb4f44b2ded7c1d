package redact

import "strings"

// Many formats keep a name and its value in two fields of one record:
//
//	- name: DB_PASSWORD           <add key="DbPassword" value="…"/>
//	  value: …                    variable "db_password" { default = "…" }

// How the fields end that hold a record's name, and those that hold its value.
const (
	nameFields  = "name key variable property param setting field id env var"
	valueFields = "value val default"
)

// valueApart finds the value of a name that is itself the content of a field, or
// that heads a record.
func valueApart(s string, name span) span {
	whole := span{skipBack(s, name.start, wordByte|dot|slash), name.end}
	before := byteAt(s, whole.start-1)
	after := byteAt(s, name.end)
	inField := isNameField(wordBefore(s, whole.start, quotes+`\:=> `)) && !isSentence(s, whole)
	heads := after == ':' && is(byteAt(s, skip(s, name.end+1, blank)), lineBreak)
	if !inField && !heads && (!oneOf(before, quotes) || !oneOf(after, quotes+`\`)) {
		return span{}
	}
	if end := skipAny(s, name.end, quotes+`\`); inField && byteAt(s, end) == '>' { // <entry key="password">…</entry>
		if v, text := candidate(s, end+1); v.found() && (text[0] != '<' || isQuoted(s, v)) {
			return elementText(s, v)
		}
	}
	for field := range (record{text: s, start: name.end, indented: heads}).fields {
		text := field.of(s)
		if fieldEndsIn(text, valueFields) || text == "string" && byteAt(s, field.start-1) == '<' {
			return fieldValue(s, field)
		}
		if isNameField(text) && !strings.EqualFold(text, "id") {
			break
		}
	}
	return span{}
}

func isNameField(word string) bool { return fieldEndsIn(word, nameFields) }

func fieldEndsIn(field, endings string) bool {
	_, last := cutLastPart(field)
	return listed(last, endings)
}

// isSentence reports whether only a blank parts a name from a plain word before it.
func isSentence(s string, name span) bool {
	return is(byteAt(s, name.start-1), blank) && is(byteAt(s, name.start-2), letter) &&
		!strings.HasPrefix(wordBefore(s, name.start, " "), "-")
}

// valueBeforeItsName finds the content of a value field, if a later field of the
// record names a secret.
func valueBeforeItsName(s string, word span) span {
	v := fieldValue(s, word)
	if !v.found() {
		return span{}
	}
	for field := range (record{text: s, start: v.end}).fields {
		if !isNameField(field.of(s)) {
			continue
		}
		name := fieldValue(s, field)
		name.end = skip(s[:name.end], name.start, wordByte|dot|slash)
		name.start = max(name.start, skipBack(s, name.end, wordByte))
		k := kindOf(s, name)
		return when(k == password || k == token, v)
	}
	return span{}
}

// fieldValue returns the content of a field.
func fieldValue(s string, field span) span {
	l, start := linkAfter(s, field)
	v, text := candidate(s, start)
	switch {
	case !v.found() || l != option && l < assigned:
		return span{}
	case l == element:
		return when(text[0] != '<' || isQuoted(s, v), elementText(s, v))
	case isQuoted(s, v):
		return v
	case l == assigned && startsLine(s, field):
		return when(!isCode(text), restOfSetting(s, v))
	}
	return when(!isCode(text), trimEnd(s, v, ",})]"))
}

// A record is the rest of an object, an element or an item of a list.
type record struct {
	text     string
	start    int
	indented bool // it is the lines that are indented below the one at start
}

// fields yields each word of the record that is followed by a value.
func (r record) fields(yield func(span) bool) {
	s := upTo(r.text, r.start, reach)
	indent := indentOf(s, lineAround(s, r.start))
	depth := 0
	for i := r.start; i < len(s); i++ {
		switch c := s[i]; {
		case is(c, wordByte):
			word := span{i, skip(s, i, wordByte)}
			if depth <= 1 && isField(s, word) && !yield(word) {
				return
			}
			i = word.end - 1
		case c == '{' || c == '(':
			depth++
		case c == '}' || c == ')':
			if depth--; depth < 0 || depth == 0 && c == '}' && endsBlock(s, i, indent) {
				return
			}
		case c == '\n':
			next := skip(s, i+1, blank)
			startsItem := strings.HasPrefix(s[next:], "- ")
			isBlank := is(byteAt(s, next), lineBreak)
			if depth == 0 && (startsItem || isBlank || r.indented && next-i-1 <= indent) {
				return
			}
		case c == '>':
			closesParent := strings.HasPrefix(s[skip(s, i+1, space):], "</")
			if s[i-1] == '/' || closesParent {
				return
			}
		}
	}
}

// endsBlock reports whether the brace at i closes the block that a record's name
// opened, and not one that is indented within the record.
func endsBlock(s string, i, indent int) bool { return indentOf(s, lineAround(s, i)) <= indent }

func isField(s string, word span) bool {
	next := byteAt(s, skipAny(s, word.end, quotes+`\ `))
	return next == ':' || next == '=' || strings.HasPrefix(word.of(s), "--") ||
		byteAt(s, word.start-1) == '<' && next == '>'
}

func indentOf(s string, line span) int { return skip(s[:line.end], line.start, blank) - line.start }
