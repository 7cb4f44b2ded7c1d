package report

import (
	_ "embed"
	"html/template"
	"io"

	"example.com/router/internal/textio"
)

//go:embed report.html
var page string

// WriteHTML writes the report as one page that loads nothing and runs nothing.
func (r Report) WriteHTML(w io.Writer) error {
	t, err := template.New("report").Funcs(template.FuncMap{
		"usd": textio.USD, "count": textio.Count[int], "percent": textio.Percent, "line": textio.OneLine,
	}).Parse(page)
	if err != nil {
		return err
	}
	return t.Execute(w, r)
}
