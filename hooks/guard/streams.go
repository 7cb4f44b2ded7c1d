package guard

import (
	"encoding/base64"
	"path"
	"strings"
)

// read returns what is known of a file's content.
func (sh *shell) read(name string) string {
	if text, ok := sh.files[sh.resolve(name)]; ok {
		return text
	}
	return unknown
}

func (c call) cd() string {
	switch a := c.parse(""); {
	case len(a.Operands) == 0:
		c.sh.dir = c.sh.start.Home
	case a.Operands[0] == "-":
		c.sh.dir = c.sh.start.Dir
	default:
		c.sh.dir = c.sh.resolve(a.Operands[0])
	}
	if len(c.sh.dir) > maxValue {
		c.sh.dir = unknown
	}
	return ""
}

// ls stands for a listing by the globs that it is given, or else by "*".
func (c call) ls() string {
	operands := c.parse("").Operands
	if strings.Contains(strings.Join(operands, ""), "*") {
		return strings.Join(operands, "\n")
	}
	return "*"
}

func (c call) pathOf() string {
	switch operands := c.parse("").Operands; {
	case len(operands) != 1 || !isKnown(operands[0]):
		return unknown
	case c.name == "dirname":
		return path.Dir(path.Clean(operands[0]))
	default:
		return c.sh.resolve(operands[0])
	}
}

// read puts the first line of input into each variable, which is near enough for
// the usual `… | while read name`.
func (c call) read() string {
	line, _, _ := strings.Cut(c.stdin, "\n")
	for _, name := range c.parse("d n p t u").Operands {
		c.sh.set(name, line)
	}
	return ""
}

// echo covers printf too, roughly: each %s takes the next argument.
func (c call) echo() string {
	words := c.parseLeading("").Operands
	if c.name == "printf" && len(words) > 0 {
		var b strings.Builder
		pieces := strings.Split(words[0], "%s")
		words = words[1:]
		for len(pieces) > 1 && len(words) > 0 {
			b.WriteString(pieces[0] + words[0])
			pieces = pieces[1:]
			words = words[1:]
		}
		words = append([]string{b.String() + strings.Join(pieces, "")}, words...)
	}
	return strings.ReplaceAll(strings.Join(words, " "), `\n`, "\n") + "\n"
}

func (c call) cat() string {
	a := c.parse("")
	if readsStdin(a) {
		return c.stdin
	}
	var out strings.Builder
	for _, name := range a.Operands {
		if text := c.sh.read(name); c.sh.spend(len(text)) {
			out.WriteString(text)
		}
	}
	return out.String()
}

func (c call) tee() string {
	for _, name := range c.parse("").Operands {
		c.sh.write(c.name, name, c.stdin)
	}
	return c.stdin
}

func (c call) base64() string {
	if c.parse("").Has("d D decode") {
		if text, err := base64.StdEncoding.DecodeString(strings.TrimSpace(c.stdin)); err == nil {
			return string(text)
		}
	}
	return derived(c.stdin)
}

func (c call) download() string {
	output := "o output"
	if c.name == "wget" {
		output = "O output-document"
	}
	a := c.parse(output + " X request H header d data")
	names := a.Values(output)
	if len(names) == 0 && (c.name == "wget" || a.Has("O remote-name")) {
		for _, url := range a.Operands {
			names = append(names, path.Base(url))
		}
	}
	for _, name := range names {
		c.sh.write(c.name, name, downloaded)
	}
	if strings.EqualFold(strings.Join(a.Values("X request"), ""), "DELETE") {
		c.sh.flag(Medium, "", "%s sends a DELETE request", c.name)
	}
	return downloaded
}

func (c call) netcat() string {
	if c.parse("").Has("e exec sh-exec") {
		c.sh.flag(Critical, "", "%s hands a program on this machine to the other end of a connection", c.name)
	}
	return downloaded
}
