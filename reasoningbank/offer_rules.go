package reasoningbank

import (
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"example.com/router/internal/sourcefile"
	"example.com/router/trajectories"
	"example.com/router/trajectories/redact"
)

// The origins of lessons. That of a lesson which the user transferred is the root
// of its first project.
const (
	// OriginTeam starts the origin of a lesson from a teammate whom the user trusts.
	OriginTeam = "team:"
	// OriginAgent marks a note that a model may have written.
	OriginAgent = "agent"
)

func isTransferred(l trajectories.Lesson) bool {
	return path.IsAbs(l.Origin) || filepath.IsAbs(l.Origin)
}

// isTrusted reports whether a lesson is the user's own, or from a source that they chose.
func isTrusted(l trajectories.Lesson) bool {
	return l.Origin == "" || isTransferred(l) || strings.HasPrefix(l.Origin, OriginTeam)
}

// isVouched reports whether a person typed a lesson's text, or accepted it.
func isVouched(l trajectories.Lesson) bool {
	return !l.Accepted.IsZero() || l.Kind == trajectories.LessonNote && isTrusted(l)
}

// Withheld is why a lesson is not put before a model. It is empty if the lesson is.
type Withheld string

// The reasons for withholding a lesson.
const (
	WithheldNotAdvice    Withheld = "lessons of its kind are only searched"
	WithheldNotAccepted  Withheld = "you have not accepted it"
	WithheldRetired      Withheld = "it kept coming before failures"
	WithheldContradicted Withheld = "it is contradicted"
	WithheldNoCause      Withheld = "it names a fix without its cause"
	WithheldSeenOnce     Withheld = "it has not been seen more than once"
	WithheldProse        Withheld = "a name in it could be read as an instruction"
	WithheldObvious      Withheld = "it is obvious"
	WithheldTooNarrow    Withheld = "it checks a single test or package"
	WithheldOutdated     Withheld = "it no longer matches the checkout"
	WithheldAlreadyTold  Withheld = "the project's instructions already say it"
	WithheldExcluded     Withheld = "it concerns an excluded folder"
)

// Offerable reports whether a lesson may be put before a model, as far as the
// lesson itself can tell. [Checkout.Vet] has the last word.
func Offerable(l trajectories.Lesson) bool { return withheld(l) == "" }

func withheld(l trajectories.Lesson) Withheld {
	switch {
	case l.Retired:
		return WithheldRetired
	case isWritten(l.Kind) && !isVouched(l):
		return WithheldNotAccepted
	case isWritten(l.Kind) && len(l.Against) > 0:
		return WithheldContradicted
	case isWritten(l.Kind):
		return ""
	case !isTemplate(l.Kind) || !isTrusted(l):
		return WithheldNotAdvice
	case l.Kind == trajectories.LessonFix:
		return WithheldNoCause // the cause is in what a tool printed, which is never offered
	case len(l.Against) > 0 && l.Confidence <= confidence(0, 0):
		return WithheldContradicted
	case len(l.Support) < 2 && l.Confidence <= confidence(1, 1): // a copy has only its confidence
		return WithheldSeenOnce
	case slices.ContainsFunc(quotedIn(l.Text), trajectories.ReadsAsProse):
		return WithheldProse
	case strings.Contains(l.Text, redact.Mask):
		return WithheldOutdated // it cannot be run or found as it stands
	}
	return ""
}

// quotedIn returns the paths and commands in a template's text.
func quotedIn(text string) (names []string) {
	for i, part := range strings.Split(text, "`") {
		if i%2 == 1 {
			names = append(names, part)
		}
	}
	return names
}

// A Checkout is the place where a model is to work. A nil field stands for no
// files, no instructions and no exclusions.
type Checkout struct {
	Project string
	Files   fs.FS // from the top of the working tree
	// Instructions returns what the host tells every model there. It is called only
	// for a lesson that has passed every other rule.
	Instructions func() string
	// Gate returns a lesson as it may be sent, or false.
	Gate func(trajectories.Lesson) (trajectories.Lesson, bool)
}

// Vet applies every rule for what may be put before a model unasked. It returns
// the lesson as it may be shown, on one line, or why it may not.
func (c Checkout) Vet(l trajectories.Lesson) (trajectories.Lesson, Withheld) {
	why := withheld(l)
	if why == "" && c.Gate != nil {
		var ok bool
		if l, ok = c.Gate(l); !ok {
			why = WithheldExcluded
		}
	}
	switch {
	case why != "" || isWritten(l.Kind):
	case l.Kind == trajectories.LessonTogether:
		l, why = c.vetCompanions(l)
	case l.Kind == trajectories.LessonCheck:
		why = c.vetCheck(commandIn(l))
	case !c.hasAll(l.Files) || !commandIn(l).canRunIn(c):
		why = WithheldOutdated
	}
	l.Text = inert(l.Text)
	return l, why
}

// Shows reports whether the name of a file, from the top of the checkout, may be
// put before a model.
func (c Checkout) Shows(file string) bool {
	return plainPath(file) && !trajectories.ReadsAsProse(file) && c.has(file)
}

func (c Checkout) vetCheck(check commandLine) Withheld {
	switch {
	case check.isStandard():
		return WithheldObvious
	case check.selectsTests():
		return WithheldTooNarrow
	case !check.canRunIn(c):
		return WithheldOutdated
	case check.selectsPackage():
		return WithheldTooNarrow
	case check.isGivenIn(c.instructions()):
		return WithheldAlreadyTold
	}
	return ""
}

// vetCompanions leaves out each file that is not worth naming beside the first.
func (c Checkout) vetCompanions(l trajectories.Lesson) (trajectories.Lesson, Withheld) {
	if len(l.Files) < 2 || !c.Shows(l.Files[0]) {
		return l, WithheldOutdated
	}
	file := l.Files[0]
	var kept []string
	var why Withheld
	for _, other := range l.Files[1:] {
		switch {
		case goesWithoutSaying(file, other) || goesWithoutSaying(other, file):
			why = WithheldObvious
		case !c.Shows(other):
			why = WithheldOutdated
		case namesTogether(c.instructions(), file, other):
			why = WithheldAlreadyTold
		default:
			kept = append(kept, other)
		}
	}
	if len(kept) == 0 {
		return l, why
	}
	l.Text = subject{kind: l.Kind, files: file}.wording(kept)
	l.Files = append([]string{file}, kept...)
	return l, ""
}

// goesWithoutSaying reports whether other is the test of a file, its header, or the
// lock file beside a manifest.
func goesWithoutSaying(file, other string) bool {
	name := strings.ToLower(path.Base(file))
	otherName := strings.ToLower(path.Base(other))
	stem := strings.TrimSuffix(name, path.Ext(name))
	switch {
	case sourcefile.IsTest(other) && stem != "" && strings.Contains(otherName, stem):
		return true
	case otherName == stem+".h" || otherName == stem+".hpp":
		return true
	}
	isLock := otherName == "go.sum" || strings.Contains(otherName, ".lock") || strings.Contains(otherName, "-lock.")
	return isLock && strings.HasPrefix(path.Dir(file)+"/", strings.TrimPrefix(path.Dir(other), "."))
}

// namesTogether reports whether one paragraph of a text names both of two files.
func namesTogether(text, file, other string) bool {
	for paragraph := range strings.SplitSeq(strings.ReplaceAll(text, "\r", ""), "\n\n") {
		if strings.Contains(paragraph, path.Base(file)) && strings.Contains(paragraph, path.Base(other)) {
			return true
		}
	}
	return false
}

func (c Checkout) has(file string) bool {
	if c.Files == nil {
		return false
	}
	_, err := fs.Stat(c.Files, file)
	return err == nil
}

func (c Checkout) hasAll(files []string) bool {
	return !slices.ContainsFunc(files, func(file string) bool { return !c.has(file) })
}

func (c Checkout) instructions() string {
	if c.Instructions == nil {
		return ""
	}
	return c.Instructions()
}
