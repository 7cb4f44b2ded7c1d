package reasoningbank

import (
	"io/fs"
	"path"
	"slices"
	"strings"
	"unicode"

	"example.com/router/internal/sourcefile"
	"example.com/router/trajectories"
)

// A commandLine is the programs that a lesson's command line runs.
type commandLine []commandStep

// A commandStep is one program with its arguments.
type commandStep struct {
	dir   string // where a cd has led, from the top of the checkout
	words []string
}

func (s commandStep) String() string { return strings.Join(s.words, " ") }

// fromTop returns the command line that runs s alone from the top of the checkout.
func (s commandStep) fromTop() string {
	if s.dir == "." {
		return s.String()
	}
	return "cd " + s.dir + " && " + s.String()
}

// commandIn returns the command that a template names, if it names one.
func commandIn(l trajectories.Lesson) commandLine {
	names := quotedIn(l.Text)
	if !isTemplate(l.Kind) || l.Kind == trajectories.LessonTogether || len(names) == 0 {
		return nil
	}
	line := names[0]
	if l.Kind == trajectories.LessonPitfall {
		line = names[len(names)-1]
	}
	if slices.Contains(l.Files, line) {
		return nil // a revert names only files
	}
	var steps commandLine
	dir := "."
	for part := range strings.FieldsFuncSeq(line, func(r rune) bool { return strings.ContainsRune("&;|", r) }) {
		switch words := strings.Fields(part); {
		case len(words) == 2 && words[0] == "cd" && path.IsAbs(words[1]):
			dir = words[1]
		case len(words) == 2 && words[0] == "cd":
			dir = path.Join(dir, words[1])
		case len(words) > 0:
			steps = append(steps, commandStep{dir: dir, words: words})
		}
	}
	return steps
}

// overlaps reports whether two commands have a step in common.
func (c commandLine) overlaps(other commandLine) bool {
	return slices.ContainsFunc(c, func(s commandStep) bool {
		same := func(o commandStep) bool { return s.dir == o.dir && slices.Equal(s.words, o.words) }
		return slices.ContainsFunc(other, same)
	})
}

func (c commandLine) every(holds func(commandStep) bool) bool {
	return !slices.ContainsFunc(c, func(s commandStep) bool { return !holds(s) })
}

// standardChecks are what anyone would try first in a project of their language.
const standardChecks = "go test,go build,go vet,gofmt,cargo test,cargo build,cargo check,cargo clippy," +
	"npm test,npm run test,npm run build,yarn test,pnpm test,bun test,tsc,npx tsc,pytest,python -m pytest," +
	"python3 -m pytest,mvn test,gradle test,./gradlew test,dotnet test,dotnet build,swift test,rspec"

// isStandard reports whether a command only runs standard checks, on some paths or
// with flags that any run might have.
func (c commandLine) isStandard() bool {
	particular := func(arg string) bool {
		switch arg {
		case "-v", "-vv", "-q", "-x", "-count=1", "--noEmit", "--verbose", "--quiet":
			return false
		}
		return strings.HasPrefix(arg, "-")
	}
	return c.every(func(s commandStep) bool {
		for check := range strings.SplitSeq(standardChecks, ",") {
			if args, ok := strings.CutPrefix(s.String()+" ", check+" "); ok {
				return !slices.ContainsFunc(strings.Fields(args), particular)
			}
		}
		return false
	})
}

// selectsTests reports whether a command picks out tests by their name or file.
func (c commandLine) selectsTests() bool {
	selects := func(arg string) bool {
		switch flag, _, _ := strings.Cut(arg, "="); flag {
		case "-run", "-k", "-t", "-g", "--grep", "--filter", "--testNamePattern", "--tests", "-Dtest", "--exact":
			return true
		}
		isScript := path.Ext(arg) == ".sh"
		return strings.Contains(arg, "::") || isFileName(arg) && !isScript && sourcefile.IsTest(arg)
	}
	return slices.ContainsFunc(c, func(s commandStep) bool { return slices.ContainsFunc(s.words[1:], selects) })
}

// selectsPackage reports whether a command is a standard check of one folder, with no
// flag that the folder is likely to need.
func (c commandLine) selectsPackage() bool {
	isGeneral := func(word string) bool {
		flag, _, _ := strings.Cut(word, "=")
		return slices.Contains([]string{"-race", "-short", "-cover", "-count", "-timeout", "-failfast"}, flag)
	}
	isFolder := func(word string) bool { return strings.Contains(word, "/") && word != "./..." }
	return c.every(func(s commandStep) bool {
		s.words = slices.DeleteFunc(slices.Clone(s.words), isGeneral)
		return commandLine{s}.isStandard() && slices.ContainsFunc(s.words[1:], isFolder)
	})
}

// isGivenIn reports whether a text spells out each step of a command.
func (c commandLine) isGivenIn(text string) bool {
	separates := func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune("`*(),;", r) }
	join := func(words []string) string {
		var b strings.Builder
		for _, word := range words {
			b.WriteString(" " + strings.Trim(word, `.:"'`))
		}
		return b.String() + " "
	}
	given := join(strings.FieldsFunc(text, separates))
	return c.every(func(s commandStep) bool { return strings.Contains(given, join(s.words)) })
}

// canRunIn reports whether a checkout still has the paths and tasks that a command names.
func (c commandLine) canRunIn(in Checkout) bool {
	return c.every(func(s commandStep) bool {
		if !in.has(s.dir) {
			return false
		}
		for _, word := range s.words {
			if file, ok := pathIn(word); ok && !in.has(path.Join(s.dir, file)) {
				return false
			}
		}
		return s.taskIsDeclared(in)
	})
}

// pathIn returns the relative path that a word of a command names, if it names one.
func pathIn(word string) (string, bool) {
	word = strings.TrimSuffix(strings.Trim(word, `"'`), "...")
	if strings.ContainsAny(word, "=:*?[{$@>") || strings.HasPrefix(word, "-") || path.IsAbs(word) {
		return "", false
	}
	return word, strings.Contains(word, "/") || isFileName(word)
}

// isFileName reports whether a word ends in an extension.
func isFileName(word string) bool {
	ext := strings.TrimPrefix(path.Ext(word), ".")
	return ext != "" && strings.TrimFunc(ext, unicode.IsLetter) == ""
}

// taskFiles returns the files in which a runner finds its tasks.
func taskFiles(runner string) []string {
	switch runner {
	case "make":
		return []string{"Makefile", "makefile", "GNUmakefile"}
	case "just":
		return []string{"justfile", "Justfile", ".justfile"}
	case "task":
		return []string{"Taskfile.yml", "Taskfile.yaml"}
	case "mise":
		return []string{"mise.toml", ".mise.toml"}
	case "npm", "pnpm", "yarn", "bun":
		return []string{"package.json"}
	}
	return nil
}

// taskIsDeclared reports whether the task that a step gives to a runner is still
// named in the runner's file. It is true of any other step.
func (s commandStep) taskIsDeclared(in Checkout) bool {
	const maxSize = 1 << 20
	words := slices.DeleteFunc(slices.Clone(s.words), func(word string) bool {
		return word == "run" || strings.Contains(word, "=")
	})
	if len(words) < 2 || taskFiles(words[0]) == nil || strings.HasPrefix(words[1], "-") {
		return true
	}
	separates := func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune("\"'[].=\ufeff", r) }
	isTask := func(name string) bool { return strings.TrimRight(name, ":") == words[1] }
	return slices.ContainsFunc(taskFiles(words[0]), func(name string) bool {
		file := path.Join(s.dir, name)
		if info, err := fs.Stat(in.Files, file); err != nil || !info.Mode().IsRegular() || info.Size() > maxSize {
			return false
		}
		text, err := fs.ReadFile(in.Files, file)
		if err != nil {
			return false
		}
		for line := range strings.Lines(string(text)) {
			inRecipe := words[0] == "make" && line[0] == '\t' || words[0] == "just" && unicode.IsSpace(rune(line[0]))
			if !inRecipe && slices.ContainsFunc(strings.FieldsFunc(line, separates), isTask) {
				return true
			}
		}
		return false
	})
}
