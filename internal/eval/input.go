package eval

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"example.com/router/internal/textio"
	"example.com/router/reasoningbank"
	"example.com/router/routing"
)

// The limits of an input.
const (
	maxLines  = 200_000
	maxBytes  = 512 << 20
	maxRoutes = 32
)

// An Input is one file: a table of outcomes, or labelled prompts.
type Input struct {
	Table   *Table
	Prompts []Prompt
}

// A Prompt is something that a person typed, and its labels.
type Prompt struct {
	Text         string
	Conversation string // its turns are in order
	Phase        routing.Phase
	Correction   bool
}

type result struct {
	Score *float64 `json:"score"`
	Cost  *float64 `json:"cost"`
}

// A row is a line of either kind of file. Other keys are ignored.
type row struct {
	Text         string            `json:"text"`
	Outcomes     map[string]result `json:"outcomes"`
	Conversation json.RawMessage   `json:"conversation"`
	Phase        string            `json:"phase"`
	Correction   bool              `json:"correction"`
}

// Read reads JSON Lines of either kind. Of a table it keeps the routes whose names
// contain only. A prompt's phase must be one of the policy's.
func Read(r io.Reader, only string, policy routing.Policy) (Input, error) {
	var in Input
	var lines, size int
	for line, err := range textio.Lines(r) {
		if err != nil {
			return in, err
		}
		lines++
		size += len(line.Data)
		if lines > maxLines || size > maxBytes {
			return in, fmt.Errorf("the file is over the limit of %d lines or %d MiB", maxLines, maxBytes>>20)
		}
		row, err := parseRow(line.Data)
		if err != nil {
			return in, line.Wrap(err)
		}
		if err := in.add(row, only, policy); err != nil {
			return in, line.Wrap(err)
		}
	}
	if lines < folds {
		return in, fmt.Errorf("it takes at least %d lines to hold some out, and there are %d", folds, lines)
	}
	return in, nil
}

func parseRow(line []byte) (row, error) {
	const remedy = "write JSON Lines, with one whole object on each line"
	switch {
	case line[0] == '[':
		return row{}, errors.New("this is a JSON list; " + remedy + ", as jq -c '.[]' does")
	case line[0] != '{':
		return row{}, errors.New("this is no JSON object; " + remedy)
	case line[len(line)-1] != '}':
		return row{}, errors.New("the object does not end with its line; " + remedy)
	}
	var r row
	if err := json.Unmarshal(line, &r); err != nil {
		return row{}, textio.Plain(err)
	}
	return r, nil
}

func (in *Input) add(r row, only string, policy routing.Policy) (err error) {
	switch {
	case strings.TrimSpace(r.Text) == "":
		return errors.New(`no "text"`)
	case in.Table == nil && in.Prompts == nil && r.Outcomes != nil:
		if in.Table, err = newTable(r, only); err != nil {
			return err
		}
	}
	if in.Table != nil {
		return in.Table.add(r)
	}

	p := Prompt{Text: r.Text, Conversation: string(r.Conversation), Phase: routing.Continue, Correction: r.Correction}
	switch {
	case only != "":
		return errors.New("labelled prompts have no routes to pick from")
	case r.Phase == "":
		return errors.New(`no "phase", which a labelled prompt needs; a table of outcomes has "outcomes" on every line`)
	case !strings.EqualFold(strings.TrimSpace(r.Phase), string(routing.Continue)):
		p.Phase, err = policy.ParsePhase(r.Phase)
	}
	in.Prompts = append(in.Prompts, p)
	return err
}

// A Table holds how each of some tasks went on each of some routes.
type Table struct {
	names  []string // of the routes, as the file has them
	tasks  []task
	priced bool
}

type task struct {
	text     string
	outcomes []outcome // for each route
}

// An outcome is the share of attempts that solve a task, and their mean cost.
type outcome struct{ solved, cost float64 }

// newTable takes the routes, and whether there are costs, from the first row.
func newTable(first row, only string) (*Table, error) {
	all := slices.Sorted(maps.Keys(first.Outcomes))
	t := &Table{names: slices.DeleteFunc(slices.Clone(all), func(name string) bool {
		return !strings.Contains(strings.ToLower(name), strings.ToLower(only))
	})}
	if len(t.names) < 2 || len(t.names) > maxRoutes {
		return nil, fmt.Errorf("it takes from 2 to %d routes, and %d are picked of: %s",
			maxRoutes, len(t.names), strings.Join(all, ", "))
	}
	t.priced = first.Outcomes[t.names[0]].Cost != nil
	if !t.priced && len(t.names) != 2 {
		return nil, errors.New("a table without costs must have just two routes")
	}
	return t, nil
}

func (t *Table) add(r row) error {
	added := task{text: r.Text, outcomes: make([]outcome, len(t.names))}
	for i, name := range t.names {
		o, ok := r.Outcomes[name]
		switch {
		case !ok:
			return fmt.Errorf("no outcome for %s", name)
		case o.Score == nil || *o.Score < 0 || *o.Score > 1:
			return fmt.Errorf(`%s needs a "score" from 0 to 1`, name)
		case t.priced && (o.Cost == nil || *o.Cost < 0 || *o.Cost > reasoningbank.MaxCost):
			return fmt.Errorf(`%s needs a "cost" in USD, as the first line has`, name)
		case t.priced:
			added.outcomes[i].cost = *o.Cost
		}
		added.outcomes[i].solved = *o.Score
	}
	t.tasks = append(t.tasks, added)
	return nil
}

// Priced reports whether the table has costs.
func (t *Table) Priced() bool { return t.priced }
