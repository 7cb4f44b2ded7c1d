package intent

import (
	"embed"
	"fmt"
	"strings"

	"example.com/router/routing"
)

// exampleFiles holds model-written, model-labelled prompts: see examples/README.md.
//
//go:embed examples/*.txt
var exampleFiles embed.FS

// An Example is a prompt that the shipped weights were fitted to.
type Example struct {
	Text  string
	Phase routing.Phase

	reaction reaction
}

// Examples returns the shipped examples, phase by phase.
func Examples() ([]Example, error) {
	var all []Example
	for _, phase := range Phases() {
		lines, err := readLines(string(phase))
		if err != nil {
			return nil, err
		}
		for _, line := range lines {
			text, reaction := cutMark(line)
			all = append(all, Example{Text: text, Phase: phase, reaction: reaction})
		}
	}
	return all, nil
}

// readLines reads a file of one text a line, in which \n stands for a line break.
func readLines(name string) ([]string, error) {
	data, err := exampleFiles.ReadFile("examples/" + name + ".txt")
	if err != nil {
		return nil, fmt.Errorf("read the examples: %w", err)
	}
	var lines []string
	for line := range strings.Lines(string(data)) {
		lines = append(lines, strings.ReplaceAll(strings.TrimSpace(line), `\n`, "\n"))
	}
	return lines, nil
}

// cutMark splits a line into its text and the reaction that its first character marks.
func cutMark(line string) (string, reaction) {
	switch mark, text, _ := strings.Cut(line, " "); mark {
	case "!":
		return text, correction
	case "+":
		return text, approval
	case "?":
		return text, unclear
	}
	return line, neutral
}
