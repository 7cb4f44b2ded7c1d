package report

import (
	"bufio"
	"cmp"
	_ "embed"
	"io"
	"slices"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"example.com/router/internal/textio"
)

// The page is built from typed nodes, which escape their text. Running a template
// would make the linker keep every exported method of every library, and so slow
// the start of each process.

//go:embed report.css
var style string

// WriteHTML writes the report as one page that loads nothing and runs nothing.
func (r Report) WriteHTML(w io.Writer) error {
	page := h.Doctype(h.HTML(h.Lang("en"),
		h.Head(
			h.Meta(h.Charset("utf-8")),
			h.Meta(h.Name("viewport"), h.Content("width=device-width, initial-scale=1")),
			h.Meta(g.Attr("http-equiv", "Content-Security-Policy"), h.Content("default-src 'none'; style-src 'unsafe-inline'")),
			h.TitleEl(g.Text("router report")),
			h.StyleEl(g.Raw(style)),
		),
		h.Body(
			h.H1(g.Text("router report")),
			r.spending(),
			section("Learned", paragraph(r.Knowledge()), list(r.Learned.Best, textio.OneLine)),
		),
	))
	out := bufio.NewWriter(w)
	return cmp.Or(page.Render(out), out.Flush())
}

func (r Report) spending() g.Node {
	if r.Total.Tasks == 0 {
		return paragraph(r.NoTasks())
	}
	return g.Group{
		soft(h.P, r.Span()),
		h.Div(h.Class("grid figures"), g.Map(r.Figures(), figure)),
		columns(r.OverTime()),
		h.Div(h.Class("grid"), g.Map(r.Breakdowns(), rows)),
		section("Savings",
			g.Map(r.Savings(), paragraph),
			g.If(len(r.Advice) > 0, h.H2(g.Text("Routes that would do better"))),
			list(r.Advice, Advice.String),
			soft(h.P, r.Assumption),
		),
		g.If(len(r.Costliest) > 0, section("Costliest tasks in this project", h.Table(g.Map(r.Costliest, taskRow)))),
	}
}

func figure(f Figure) g.Node {
	return h.Section(soft(h.Div, f.Name), h.Div(h.Class("value"), g.Text(f.Value)), soft(h.Div, f.Note))
}

// columns draws a chart from left to right. It has at least one bar.
func columns(c Chart) g.Node {
	first, last := c.Bars[0], c.Bars[len(c.Bars)-1]
	peak := slices.MaxFunc(c.Bars, func(a, b Bar) int { return cmp.Compare(a.Length, b.Length) })
	return section(c.Title,
		h.Div(h.Class("columns"), h.Role("img"), h.Aria("label", "List price over time"), g.Map(c.Bars, func(b Bar) g.Node {
			return h.Div(h.Style("height: "+textio.Percent(b.Length)), h.Title(b.Name+": "+textio.USD(b.Cost)+", tasks "+textio.Count(b.Tasks)))
		})),
		h.Div(h.Class("axis soft"),
			h.Span(g.Text(first.Name)), h.Span(g.Textf("highest %s, %s", textio.USD(peak.Cost), peak.Name)), h.Span(g.Text(last.Name)),
		),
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
				numbers(h.Td, textio.USD(b.Cost), textio.Count(b.Tasks), b.SuccessRate()),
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

type element = func(...g.Node) g.Node

func section(title string, body ...g.Node) g.Node {
	return h.Section(h.H2(g.Text(title)), g.Group(body))
}

func paragraph(text string) g.Node { return h.P(g.Text(text)) }

func soft(in element, text string) g.Node { return in(h.Class("soft"), g.Text(text)) }

func numbers(cell element, texts ...string) g.Node {
	return g.Map(texts, func(text string) g.Node { return cell(h.Class("number"), g.Text(text)) })
}

func list[T any](items []T, text func(T) string) g.Node {
	return g.If(len(items) > 0, h.Ul(g.Map(items, func(item T) g.Node { return h.Li(g.Text(text(item))) })))
}
