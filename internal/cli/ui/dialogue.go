package ui

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"strings"
)

// A Dialogue asks questions on a terminal. Its methods return [io.EOF] if the user
// ends the input.
type Dialogue struct {
	in  *bufio.Scanner
	out io.Writer
}

// NewDialogue returns a dialogue that reads answers from in.
func NewDialogue(in io.Reader, out io.Writer) Dialogue {
	return Dialogue{in: bufio.NewScanner(in), out: out}
}

// Ask returns the answer, trimmed and in lower case.
func (d Dialogue) Ask(question string) (string, error) {
	if _, err := fmt.Fprint(d.out, question+" "); err != nil {
		return "", err
	}
	if d.in.Scan() {
		return strings.ToLower(strings.TrimSpace(d.in.Text())), nil
	}
	if _, err := fmt.Fprintln(d.out); err != nil {
		return "", err
	}
	return "", cmp.Or(d.in.Err(), io.EOF)
}

// Confirm asks until the answer is yes or no. An empty answer is yes.
func (d Dialogue) Confirm(question string) (bool, error) {
	for {
		answer, err := d.Ask(question + " [Y/n]")
		switch {
		case err != nil:
			return false, err
		case answer == "" || answer == "y" || answer == "yes":
			return true, nil
		case answer == "n" || answer == "no":
			return false, nil
		}
	}
}
