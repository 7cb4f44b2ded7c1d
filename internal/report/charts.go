package report

import (
	"fmt"
	"math"
	"path/filepath"

	"example.com/router/internal/textio"
)

// A Chart is one breakdown of the cost.
type Chart struct {
	Title string
	Bars  []Bar
}

// A Bar is a slice, and its cost as a share of the chart's costliest.
type Bar struct {
	Slice
	Length float64
}

func chart(title string, all []Slice) Chart {
	most := math.SmallestNonzeroFloat64
	for _, s := range all {
		most = max(most, s.Cost)
	}
	c := Chart{Title: title}
	for _, s := range all {
		c.Bars = append(c.Bars, Bar{Slice: s, Length: s.Cost / most})
	}
	return c
}

// Breakdowns returns the cost by project, phase, model and effort.
func (r Report) Breakdowns() []Chart {
	return []Chart{r.byProject(), r.byPhase(), r.byModel(), chart("By effort", r.Efforts)}
}

// OverTime returns the cost by period.
func (r Report) OverTime() Chart { return chart("By "+r.Period, r.Timeline) }

// byProject names each project by its folder, and by the one above if two are alike.
func (r Report) byProject() Chart {
	c := chart("By project", folded(r.Projects))
	names := map[string]int{}
	for _, bar := range c.Bars {
		names[filepath.Base(bar.Name)]++
	}
	for i, bar := range c.Bars {
		name := filepath.Base(bar.Name)
		if names[name] > 1 {
			name = filepath.Join(filepath.Base(filepath.Dir(bar.Name)), name)
		}
		c.Bars[i].Name = name
	}
	return c
}

func (r Report) byPhase() Chart {
	c := chart("By phase", folded(r.Phases))
	for i, bar := range c.Bars {
		if bar.Guessed > 0 {
			c.Bars[i].Name += " (" + textio.Count(bar.Guessed) + " guessed)"
		}
	}
	return c
}

func (r Report) byModel() Chart {
	c := chart("By model", folded(r.Models))
	for i, bar := range c.Bars {
		if bar.Unpriced && bar.Cost == 0 {
			c.Bars[i].Name += " (no price)"
		} else if bar.Estimated {
			c.Bars[i].Name += " (estimated)"
		}
	}
	return c
}

// folded sums up the tail of a long list.
func folded(all []Slice) []Slice {
	const most = 12
	if len(all) <= most {
		return all
	}
	rest := sum(all[most-1:])
	rest.Name = fmt.Sprintf("%d more", len(all)-most+1)
	return append(all[:most-1:most-1], rest)
}
