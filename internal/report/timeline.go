package report

import (
	"maps"
	"slices"
	"time"
)

// maxPeriods is the most slices that a timeline has.
const maxPeriods = 31

// A period is a length of time by which the timeline may be cut.
type period struct {
	name         string
	layout       string
	months, days int
	start        func(day time.Time) time.Time
}

func periods() []period {
	return []period{
		{"day", time.DateOnly, 0, 1, func(day time.Time) time.Time { return day }},
		{"week", time.DateOnly, 0, 7, func(day time.Time) time.Time { return day.AddDate(0, 0, -(int(day.Weekday())+6)%7) }},
		{"month", "2006-01", 1, 0, func(day time.Time) time.Time { return day.AddDate(0, 0, 1-day.Day()) }},
	}
}

// dayOf returns t's date in its own zone, as midnight UTC, where every day is
// equally long.
func dayOf(t time.Time) time.Time {
	return time.Date(t.Year(), t.Month(), t.Day(), 0, 0, 0, 0, time.UTC)
}

// timeline cuts the days by the shortest period that fits, leaving no gaps. If
// even months are too many, it keeps the latest.
func timeline(days breakdown[time.Time]) (string, []Slice) {
	dates := slices.SortedFunc(maps.Keys(days), time.Time.Compare)
	if len(dates) == 0 {
		return "day", []Slice{}
	}
	var p period
	var first, last time.Time
	for _, p = range periods() {
		last = p.start(dates[len(dates)-1])
		if first = last.AddDate(0, -p.months*(maxPeriods-1), -p.days*(maxPeriods-1)); !dates[0].Before(first) {
			first = p.start(dates[0])
			break
		}
	}
	sums := breakdown[time.Time]{}
	for _, day := range dates {
		sums.at(p.start(day)).merge(*days[day])
	}
	var line []Slice
	for at := first; !at.After(last); at = at.AddDate(0, p.months, p.days) {
		s := sums.at(at)
		s.Name = at.Format(p.layout)
		line = append(line, *s)
	}
	return p.name, line
}
