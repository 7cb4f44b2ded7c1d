// Package typed tells what a person typed from what Claude Code, an editor or
// another agent put into the same message. Live sessions and transcripts are
// both read by it.
package typed

import (
	"slices"
	"strings"
)

// A Kind says what a message in the user's role is.
type Kind int

// The kinds.
const (
	Nothing      Kind = iota // it is empty, or holds only what the host added
	Prompt                   // a person's words
	Command                  // a slash command or a skill, which may have a task after it
	Output                   // of a command that the host or the shell ran without the model
	Notification             // from a background task or another agent: work in hand goes on
	Interrupt                // the mark that Esc leaves
)

// A Message is the text of one message in the user's role.
type Message struct {
	Kind Kind
	Text string // what the person typed; for a command, "/name arguments"

	Command string // its name, without the slash
	Args    string
}

// Read returns what a person typed of a message.
func Read(text string) Message {
	text = strings.TrimSpace(withoutAdditions(text))
	switch tag := openingTag(text); {
	case text == "":
		return Message{}
	case strings.HasPrefix(text, "[Request interrupted by user"):
		return Message{Kind: Interrupt}
	case tag == "command-name" || tag == "command-message":
		name, args := element(text, "command-name"), element(text, "command-args")
		return Message{
			Kind:    Command,
			Text:    strings.TrimSpace(name + " " + args),
			Command: strings.TrimPrefix(name, "/"),
			Args:    args,
		}
	case strings.HasPrefix(tag, "local-command-") || strings.HasPrefix(tag, "bash-"):
		return Message{Kind: Output}
	case isNotification(tag) || isIntroducedNotification(text):
		return Message{Kind: Notification}
	}
	return Message{Kind: Prompt, Text: text}
}

func isNotification(tag string) bool {
	return strings.HasSuffix(tag, "-notification") ||
		slices.Contains([]string{"teammate-message", "agent-message", "cross-session-message", "channel"}, tag)
}

// isIntroducedNotification reports whether text is another session's message, to
// which the host gives a line of its own first.
func isIntroducedNotification(text string) bool {
	line, rest, _ := strings.Cut(text, "\n")
	return strings.HasPrefix(line, "Another Claude session") && isNotification(openingTag(strings.TrimSpace(rest)))
}

// isAddition reports whether an element is one that the host or an editor puts
// before, after or within a prompt.
func isAddition(tag string) bool {
	return strings.HasPrefix(tag, "ide_") || strings.HasPrefix(tag, "system-") || strings.HasPrefix(tag, "system_") ||
		slices.Contains([]string{"user-prompt-submit-hook", "session-start-hook", "local-command-caveat"}, tag)
}

// withoutAdditions removes each added element. A tag that is never closed is one
// that the person is talking about, and stays.
func withoutAdditions(text string) string {
	const mostUnclosed = 8 // each costs a search of all that follows
	var kept strings.Builder
	start, unclosed := 0, 0 // start is where the text that is not yet kept begins
	for at := 0; unclosed < mostUnclosed; at++ {
		next := strings.IndexByte(text[at:], '<')
		if next < 0 {
			break
		}
		at += next
		tag := openingTag(text[at:])
		if !isAddition(tag) {
			continue
		}
		closing := "</" + tag + ">"
		end := strings.Index(text[at:], closing)
		if end < 0 {
			unclosed++
			continue
		}
		kept.WriteString(text[start:at])
		start = at + end + len(closing)
		at = start - 1
	}
	if start == 0 {
		return text
	}
	return kept.String() + text[start:]
}

// openingTag returns the name of the tag with which text starts, or "".
func openingTag(text string) string {
	const longest = 40
	rest, ok := strings.CutPrefix(text, "<")
	end := strings.IndexAny(rest[:min(len(rest), longest)], "> \n")
	if !ok || end < 0 {
		return ""
	}
	return rest[:end]
}

// element returns the text between two tags.
func element(text, tag string) string {
	_, text, _ = strings.Cut(text, "<"+tag+">")
	text, _, _ = strings.Cut(text, "</"+tag+">")
	return strings.TrimSpace(text)
}

// Reminder marks text as something that no person typed, so that [Read] leaves it out.
func Reminder(text string) string {
	const tag = "system-reminder"
	return "<" + tag + ">\n" + strings.ReplaceAll(text, "</"+tag, "< /"+tag) + "\n</" + tag + ">"
}
