package guard

import (
	"slices"
	"strings"
	"unicode"
)

const backUp = "Take a backup, and check which database this is"

// scripts returns each text in which a database client could be given commands.
func (c call) scripts() []string {
	const inline = "c e q Q command execute query eval"
	a := c.parse(inline + " f file")
	scripts := slices.Concat(a.Values(inline), a.Operands, []string{c.stdin})
	for _, name := range a.Values("f file") {
		scripts = append(scripts, c.sh.read(name))
	}
	return scripts
}

func (c call) sql() {
	for _, script := range c.scripts() {
		for statement := range strings.SplitSeq(bareSQL(script), ";") {
			words := strings.FieldsFunc(strings.ToUpper(statement), func(r rune) bool {
				return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_' && r != '\''
			})
			risk, what := rateSQL(words)
			c.sh.flag(risk, backUp, "%s %s", c.name, what)
		}
	}
}

// sqlAlone covers a statement that was given without its client.
func (c call) sqlAlone() {
	call{sh: c.sh, name: "The statement", stdin: c.name + " " + strings.Join(c.args, " ")}.sql()
}

// rateSQL rates one statement from its words, which are in upper case.
func rateSQL(words []string) (Risk, string) {
	if len(words) > 0 && words[0] == "WITH" {
		words = words[max(slices.Index(words, "DELETE"), slices.Index(words, "UPDATE"), 0):]
	}
	if len(words) < 2 {
		return Low, ""
	}
	where := slices.Index(words, "WHERE")
	allRows := where < 0 || listed("TRUE 1 1=1", strings.Join(words[where+1:], "="))
	switch verb := words[0]; {
	case verb == "DROP" && listed("DATABASE SCHEMA TABLE KEYSPACE OWNED", words[1]):
		return Critical, "runs DROP " + words[1]
	case verb == "TRUNCATE", verb == "DELETE" && allRows && slices.Contains(words, "FROM"):
		return Critical, "deletes every row of a table"
	case verb == "UPDATE" && allRows && slices.Contains(words, "SET"):
		return High, "changes every row of a table"
	case verb == "DROP", verb == "ALTER" && slices.Contains(words, "DROP"):
		return High, "drops part of a schema"
	case verb == "DELETE", verb == "UPDATE":
		return Medium, "changes or deletes rows"
	}
	return Low, ""
}

// bareSQL takes out comments, and leaves one quote for each quoted text.
func bareSQL(script string) string {
	var b strings.Builder
next:
	for script != "" {
		for _, span := range [...]struct{ open, end, left string }{
			{"'", "'", " ' "}, {`"`, `"`, " ' "}, {"`", "`", " ' "}, {"--", "\n", " "}, {"/*", "*/", " "},
		} {
			if inside, ok := strings.CutPrefix(script, span.open); ok {
				_, script, _ = strings.Cut(inside, span.end)
				b.WriteString(span.left)
				continue next
			}
		}
		b.WriteByte(script[0])
		script = script[1:]
	}
	return b.String()
}

func (c call) mongo() {
	for _, script := range c.scripts() {
		script = strings.Join(strings.Fields(script), "")
		for _, method := range []string{".dropDatabase()", ".drop()", ".deleteMany({})", ".remove({})"} {
			if strings.Contains(script, method) {
				c.sh.flag(Critical, backUp, "%s deletes a database or a whole collection", c.name)
			}
		}
	}
}
