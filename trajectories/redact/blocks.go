package redact

import "strings"

// linesBelow hides a value that starts on the line after its name: a YAML block,
// or one word by itself.
func (sc *scanner) linesBelow(name span) {
	s := sc.text
	l, start := linkAfter(s, name)
	if l != assigned && l != tight || name.start < sc.blockEnd {
		return
	}
	marked := skipAny(s, start, "|>+-0123456789")
	end := skip(s, marked, blank)
	below, ok := lineAfter(s, end)
	if !ok {
		return
	}
	if oneOf(byteAt(s, start), "|>") {
		block := indentedBelow(s, end, name.start-lineAround(s, name.start).start)
		sc.blockEnd = block.end
		sc.hide(when(!placeholder(block.of(s)), block))
		return
	}
	word := trim(s, below, " \t-"+quotes)
	text := word.of(s)
	isWord := marked == start && !contains(text, blank) && !strings.ContainsAny(text, ":=") && !placeholder(text)
	isIndented := indentOf(s, below) > indentOf(s, lineAround(s, name.start))
	sc.hide(when(isWord && (looksSecret(text) || isIndented && only(text, wordByte) && !describes(text)), word))
}

// indentedBelow returns the lines after the break at end that are indented by
// more than indent, or by as much as the first of them if it has less.
func indentedBelow(s string, end, indent int) span {
	var block span
	for line, ok := lineAfter(s, end); ok; line, ok = lineAfter(s, line.end) {
		depth := indentOf(s, line)
		if !block.found() {
			block.start = line.start + depth
			indent = min(indent, max(0, depth-1))
		}
		if depth <= indent {
			break
		}
		block.end = line.end
	}
	return when(block.found(), block)
}

// A manifest is one document of a text that may hold several, parted by ---.
type manifest struct {
	end      int
	isSecret bool // it is a Kubernetes Secret
}

// manifestAround reads the document that holds index i and starts at from or later.
func manifestAround(s string, from, i int) manifest {
	start := from + max(0, strings.LastIndex(s[from:i], "\n---"))
	m := manifest{end: len(s)}
	if n := strings.Index(s[i:], "\n---"); n >= 0 {
		m.end = i + n
	}
	for rest := s[start:m.end]; !m.isSecret; {
		_, after, found := strings.Cut(rest, "kind")
		if !found {
			break
		}
		rest = strings.TrimLeft(after, quotes+`\: `)
		m.isSecret = rest[:skip(rest, 0, letter)] == "Secret"
	}
	return m
}

// secretData hides every value under the data of a Kubernetes Secret, in YAML or JSON.
func (sc *scanner) secretData(word span) {
	s := sc.text
	l, start := linkAfter(s, word)
	opensObject := byteAt(s, start) == '{'
	if l != assigned || word.start < sc.blockEnd || !opensObject && !is(byteAt(s, start), lineBreak) {
		return
	}
	if word.start >= sc.manifest.end {
		sc.manifest = manifestAround(s, sc.manifest.end, word.start)
	}
	if !sc.manifest.isSecret {
		return
	}
	if opensObject {
		sc.objectValues(start)
		return
	}
	indent := indentOf(s, lineAround(s, word.start))
	line, ok := lineAfter(s, start)
	for ; ok && indentOf(s, line) > indent; line, ok = lineAfter(s, sc.blockEnd) {
		sc.blockEnd = line.end
		_, content, _ := strings.Cut(line.of(s), ":")
		v := trim(s, span{line.end - len(content), line.end}, " \t"+quotes)
		if oneOf(byteAt(s, v.start), "|>") {
			v = indentedBelow(s, line.end, indentOf(s, line))
			sc.blockEnd = max(line.end, v.end)
		}
		sc.hide(when(!placeholder(v.of(s)), v))
	}
}

// objectValues hides the values of the flat object that opens at i.
func (sc *scanner) objectValues(i int) {
	s := sc.text
	for ; i < len(s) && s[i] != '}'; i++ {
		if s[i] == ':' {
			v, _ := candidate(s, skip(s, i+1, blank))
			if !isQuoted(s, v) {
				v = trimEnd(s, v, ",}")
			}
			sc.hide(v)
			i = max(i, v.end-1)
		}
	}
	sc.blockEnd = i
}
