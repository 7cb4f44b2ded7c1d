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
	name   string
	layout string
	months int
	days   int
	start  func(day time.Time) time.Time
}

// periods lists them, shortest first.
func periods() []period {
	monday := func(day time.Time) time.Time { return day.AddDate(0, 0, -(int(day.Weekday())+6)%7) }
	firstOfMonth := func(day time.Time) time.Time { return day.AddDate(0, 0, 1-day.Day()) }
	return []period{
		{name: "day", layout: time.DateOnly, days: 1, start: func(day time.Time) time.Time { return day }},
		{name: "week", layout: time.DateOnly, days: 7, start: monday},
		{name: "month", layout: "2006-01", months: 1, start: firstOfMonth},
	}
}

// add returns the start of the period that comes n after another.
func (p period) add(start time.Time, n int) time.Time { return start.AddDate(0, n*p.months, n*p.days) }

// span returns the first and the last period of a timeline from one day to another. It
// reports false if it has had to leave the earliest days out.
func (p period) span(from, to time.Time) (first, last time.Time, whole bool) {
	last = p.start(to)
	if earliest := p.add(last, 1-maxPeriods); from.Before(earliest) {
		return earliest, last, false
	}
	return p.start(from), last, true
}

// dayOf returns t's date in its own zone, as midnight UTC, where every day is
// equally long.
func dayOf(t time.Time) time.Time {
	year, month, day := t.Date()
	return time.Date(year, month, day, 0, 0, 0, 0, time.UTC)
}

// eachDay lists the days under their dates, oldest first.
func eachDay(days breakdown[time.Time]) []Slice {
	all := []Slice{}
	for _, day := range slices.SortedFunc(maps.Keys(days), time.Time.Compare) {
		slice := *days[day]
		slice.Name = day.Format(time.DateOnly)
		all = append(all, slice)
	}
	return all
}

// timeline cuts the days by the shortest period that fits, leaving no gaps. If
// even months are too many, it keeps the latest.
func timeline(days breakdown[time.Time]) (string, []Slice) {
	dates := slices.SortedFunc(maps.Keys(days), time.Time.Compare)
	if len(dates) == 0 {
		return "day", []Slice{}
	}
	from, to := dates[0], dates[len(dates)-1]
	all := periods()
	p := all[len(all)-1]
	for _, shorter := range slices.Backward(all) {
		if _, _, whole := shorter.span(from, to); whole {
			p = shorter
		}
	}
	first, last, _ := p.span(from, to)
	sums := breakdown[time.Time]{}
	for _, day := range dates {
		sums.at(p.start(day)).add(*days[day])
	}
	var line []Slice
	for at := first; !at.After(last); at = p.add(at, 1) {
		s := sums.at(at)
		s.Name = at.Format(p.layout)
		line = append(line, *s)
	}
	return p.name, line
}
