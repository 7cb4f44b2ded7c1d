package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"sync"

	"example.com/router/internal/textio"
	"example.com/router/reasoningbank"
	"example.com/router/trajectories"
	"example.com/router/trajectories/project"
)

// Checkout returns the working folder's checkout, which decides what may be put
// before a model there. Nothing is read until a lesson needs it.
func (e *Engine) Checkout() reasoningbank.Checkout {
	top, _ := project.Checkout(e.Dir)
	return reasoningbank.Checkout{
		Project:      e.Project(),
		Files:        os.DirFS(top),
		Instructions: sync.OnceValue(func() string { return e.instructions(top) }),
		Gate:         e.Gate().Lesson,
	}
}

// instructions returns what the host tells every model in a checkout: the text of its
// instruction files, and of those that they import.
func (e *Engine) instructions(top string) string {
	const maxPaths = 200
	var all []string
	paths := e.Host.InstructionFiles(top)
	for i := 0; i < len(paths); i++ {
		text, err := readInstructions(paths[i])
		if err != nil {
			e.Log.Debug("instructions were not read", "error", textio.Plain(err))
			continue
		}
		all = append(all, text)
		for _, imported := range e.Host.InstructionImports(paths[i], text) {
			if len(paths) < maxPaths && !slices.Contains(paths, imported) {
				paths = append(paths, imported)
			}
		}
	}
	return strings.Join(all, "\n\n")
}

func readInstructions(path string) (string, error) {
	const maxRead = 256 << 10
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return "", err
	}
	f, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer f.Close()
	text, err := io.ReadAll(textio.NewReader(io.LimitReader(f, maxRead)))
	return string(text), err
}

// offerLessons returns what to add to a prompt or a sub-agent's task, and the IDs of
// the lessons in it. seen holds the IDs that this model has already been offered.
func (e *Engine) offerLessons(ctx context.Context, task string, seen []string) (added, ids []string, err error) {
	c, err := e.Config()
	if err != nil || !c.Lessons || !e.HasBank() {
		return nil, nil, err
	}
	bank, err := e.OpenBank(ctx)
	if err != nil {
		return nil, nil, err
	}
	checkout := e.Checkout()
	if checkout.Project, err = bank.ProjectFor(ctx, e.Project()); err != nil {
		return nil, nil, err
	}
	text, ids, err := bank.OfferIn(ctx, checkout, task, seen)
	if err != nil || text == "" {
		return nil, nil, err
	}
	return []string{text}, ids, nil
}

// OfferableLessons returns the lessons that a close task could be offered in the
// working folder, the surest first, with none that repeats another.
func (e *Engine) OfferableLessons(ctx context.Context) ([]trajectories.Lesson, error) {
	bank, err := e.Bank(ctx)
	if err != nil {
		return nil, err
	}
	lessons, err := bank.Lessons(ctx, reasoningbank.Filter{Project: e.Project()})
	if err != nil {
		return nil, err
	}
	slices.SortStableFunc(lessons, func(a, b trajectories.Lesson) int { return cmp.Compare(b.Confidence, a.Confidence) })
	if lessons, err = bank.FitFor(ctx, e.Checkout(), lessons); err != nil {
		return nil, err
	}
	fit := []trajectories.Lesson{}
	for _, l := range lessons {
		if !reasoningbank.Repeats(l, fit) {
			fit = append(fit, l)
		}
	}
	return fit, nil
}

// notePrompt stores what a prompt of the user's asks to have remembered, and returns
// what to tell them. That is empty if it asks nothing, or if nothing of it may be kept.
func (e *Engine) notePrompt(ctx context.Context, prompt string) (string, error) {
	notes := trajectories.NotesIn(prompt)
	if len(notes) == 0 {
		return "", nil
	}
	if _, ok := e.Gate().Text(e.Dir, prompt); !ok {
		return "", nil
	}
	var told []string
	for _, note := range notes {
		answer, err := e.remember(ctx, note)
		if err != nil {
			return "", err
		}
		told = append(told, answer)
	}
	return strings.Join(told, "\n"), nil
}

// remember stores a note that the user typed, and returns what to tell them.
func (e *Engine) remember(ctx context.Context, text string) (string, error) {
	text = strings.TrimSpace(text)
	if text == "" {
		return "", errors.New("say what to remember, as in: /route remember run make generate after changing a .proto file")
	}
	if err := e.MayRecord(); err != nil {
		return "", err
	}
	note, ok := e.Gate().Lesson(trajectories.Lesson{
		Project:    e.Project(),
		Kind:       trajectories.LessonNote,
		Text:       text,
		Confidence: 1,
		Time:       e.Now(),
	})
	if !ok {
		return "", errors.New("the note names an excluded folder, so it is not stored")
	}
	bank, err := e.OpenBank(ctx) // a prompt may be waiting
	if err != nil {
		return "", err
	}
	if err := bank.Claim(ctx, e.Project()); err != nil {
		return "", err
	}
	counts, err := bank.Remember(ctx, note)
	if err != nil {
		return "", err
	}
	if counts.Forgotten > 0 {
		return "", errors.New("that note was forgotten at a time that is still to come: check the clock")
	}
	return fmt.Sprintf("noted for this project: %s (to undo: /route lessons reject %s)",
		DescribeLesson(note), bank.LessonID(note)), nil
}

// DescribeLesson returns a lesson's text on one line, with at least as much of it as a
// model could be offered.
func DescribeLesson(l trajectories.Lesson) string {
	line := []rune(textio.OneLine(l.Text))
	if len(line) > reasoningbank.MaxOfferLength {
		return string(line[:reasoningbank.MaxOfferLength]) + "…"
	}
	return string(line)
}
