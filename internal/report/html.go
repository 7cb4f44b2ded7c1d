package report

import (
	"bufio"
	"cmp"
	_ "embed"
	"io"
	"slices"
	"time"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"example.com/router/internal/textio"
)

// The page is built from typed nodes, which escape their text. Running a template
// would make the linker keep every exported method of every library, and so slow
// the start of each process.

//go:embed report.css
var style string

const contentPolicy = "default-src 'none'; style-src 'unsafe-inline'"

// WriteHTML writes the report as one page that loads nothing and runs nothing.
func (r Report) WriteHTML(w io.Writer) error {
	page := h.Doctype(h.HTML(h.Lang("en"),
		h.Head(
			h.Meta(h.Charset("utf-8")),
			h.Meta(h.Name("viewport"), h.Content("width=device-width, initial-scale=1")),
			h.Meta(g.Attr("http-equiv", "Content-Security-Policy"), h.Content(contentPolicy)),
			h.TitleEl(g.Text("router report")),
			h.StyleEl(g.Raw(style)),
		),
		h.Body(
			h.H1(g.Text("router report")),
			r.spending(),
			g.Map(r.Findings(), finding),
			g.If(r.Tune != "", section("Settings", paragraph(r.Tune))),
		),
	))
	out := bufio.NewWriter(w)
	if err := page.Render(out); err != nil {
		return err
	}
	return out.Flush()
}

func (r Report) spending() g.Node {
	if r.IsEmpty() {
		return paragraph(NoTasks)
	}
	return g.Group{
		soft(h.P, r.Span()),
		h.Div(h.Class("grid figures"), g.Map(r.Figures(), figure)),
		g.Map(r.PriceNotes(), paragraph),
		columns(r.OverTime()),
		h.Div(h.Class("grid"), g.Map(r.Breakdowns(), rows)),
		table("Costliest sessions", r.CostliestSessions, sessionRow),
		table("Costliest tasks in this project", r.Costliest, taskRow),
	}
}

func table[T any](title string, items []T, row func(T) g.Node) g.Node {
	return g.If(len(items) > 0, section(title, h.Table(g.Map(items, row))))
}

func finding(s Section) g.Node {
	return section(s.Title, g.Map(s.Lines, paragraph), g.If(s.Note != "", soft(h.P, s.Note)))
}

func figure(f Figure) g.Node {
	return h.Section(soft(h.Div, f.Name), h.Div(h.Class("value"), g.Text(f.Value)), soft(h.Div, f.Note))
}

// columns draws a chart from left to right. It has at least one bar.
func columns(c Chart) g.Node {
	first, last := c.Bars[0], c.Bars[len(c.Bars)-1]
	peak := slices.MaxFunc(c.Bars, func(a, b Bar) int { return cmp.Compare(a.Length, b.Length) })
	return section(c.Title,
		h.Div(h.Class("columns"), h.Role("img"), h.Aria("label", "List price over time"), g.Map(c.Bars, column)),
		h.Div(h.Class("axis soft"),
			h.Span(g.Text(first.Name)),
			h.Span(g.Textf("highest %s, %s", textio.USD(peak.Cost), peak.Name)),
			h.Span(g.Text(last.Name)),
		),
	)
}

func column(b Bar) g.Node {
	return h.Div(
		h.Style("height: "+textio.Percent(b.Length)),
		h.Title(b.Name+": "+textio.USD(b.Cost)+", "+textio.Plural(b.Tasks, "task")),
	)
}

// rows draws a chart from top to bottom.
func rows(c Chart) g.Node {
	return section(c.Title, h.Table(
		h.Tr(h.Th(), h.Th(), numbers(h.Th, "list price", "tasks", "succeeded")),
		g.Map(c.Bars, func(b Bar) g.Node {
			return h.Tr(
				h.Td(g.Text(textio.OneLine(b.Name))),
				h.Td(h.Class("track"), h.Div(h.Class("bar"), h.Style("width: "+textio.Percent(b.Length)))),
				numbers(h.Td, textio.USD(b.Cost), textio.Count(b.Tasks), b.Succeeded()),
			)
		}),
	))
}

func taskRow(t Task) g.Node {
	return h.Tr(
		h.Td(h.Class("task"), g.Text(textio.OneLine(t.Text))),
		h.Td(h.Class("number soft"), g.Text(t.Short())),
		numbers(h.Td, textio.USD(t.Cost)),
	)
}

func sessionRow(s Session) g.Node {
	return h.Tr(
		h.Td(g.Text(textio.OneLine(s.Label()))),
		h.Td(h.Class("number soft"), g.Text(s.Began.Format(time.DateOnly))),
		h.Td(h.Class("number soft"), g.Text(textio.Plural(s.Tasks, "task"))),
		numbers(h.Td, textio.USD(s.Cost)),
	)
}

type element = func(...g.Node) g.Node

func section(title string, body ...g.Node) g.Node {
	return h.Section(h.H2(g.Text(title)), g.Group(body))
}

func paragraph(text string) g.Node { return h.P(g.Text(textio.OneLine(text))) }

func soft(in element, text string) g.Node { return in(h.Class("soft"), g.Text(text)) }

func numbers(cell element, texts ...string) g.Node {
	return g.Map(texts, func(text string) g.Node { return cell(h.Class("number"), g.Text(text)) })
}
