package models

import (
	"cmp"
	_ "embed" // for the table of models
	"encoding/csv"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"sync"

	"example.com/router/routing"
)

//go:embed models.csv
var table string

// Catalog returns the models of models.csv. The caller may change it.
func Catalog() routing.Catalog { return builtin().Clone() }

// Listed reports whether models.csv has a row for a plain id.
func Listed(id routing.Model) bool {
	_, listed := builtin().Specs[id]
	return listed
}

var builtin = sync.OnceValue(func() routing.Catalog {
	specs, err := readTable(table)
	if err != nil {
		panic(fmt.Sprintf("models.csv: %v", err)) // the file is part of the program
	}
	catalog := routing.Catalog{
		Specs:      specs,
		ParseName:  ParseName,
		Surcharges: routing.Surcharges{Fast: 1, Regional: 0.1, WebSearch: 0.01},
	}
	// Ignorance must never make a route look cheap, or a change of effort free.
	opus := specs[catalog.Newest(string(Opus))]
	catalog.Unknown = routing.Spec{
		Input:          opus.Input,
		Output:         opus.Output,
		CacheRead:      opus.CacheRead,
		CacheWrite:     opus.CacheWrite,
		CacheWriteHour: opus.CacheWriteHour,
		Efforts:        opus.Efforts,
	}
	return catalog
})

func readTable(text string) (map[routing.Model]routing.Spec, error) {
	reader := csv.NewReader(strings.NewReader(text))
	reader.Comment = '#'
	reader.TrimLeadingSpace = true
	rows, err := reader.ReadAll()
	if err != nil {
		return nil, err
	}
	specs := make(map[routing.Model]routing.Spec, len(rows))
	for _, row := range rows[1:] {
		name, ok := ParseName(routing.Model(row[0]))
		if !ok || string(name.ID) != row[0] {
			return nil, fmt.Errorf("%s is not a plain id", row[0])
		}
		spec, err := readSpec(row[1:])
		if err != nil {
			return nil, fmt.Errorf("%s: %w", row[0], err)
		}
		spec.Family = name.Family
		spec.Version = name.Version
		specs[name.ID] = spec
	}
	return specs, nil
}

// readSpec reads the cells of a row that follow the id.
func readSpec(cells []string) (routing.Spec, error) {
	var bad error
	number := func(cell string) float64 {
		n, err := strconv.ParseFloat(cmp.Or(cell, "0"), 64)
		bad = errors.Join(bad, err)
		return n
	}
	spec := routing.Spec{
		Input:           number(cells[0]),
		Output:          number(cells[1]),
		CacheRead:       number(cells[2]),
		CacheWrite:      number(cells[3]),
		CacheWriteHour:  number(cells[4]),
		LongAbove:       int(number(cells[5])),
		LongFactor:      number(cells[6]),
		Window:          int(number(cells[7])),
		Efforts:         make([]routing.Effort, 0, len(routing.Spec{}.EffortCost)),
		DefaultEffort:   routing.Effort(cells[9]),
		EffortByMessage: cells[10] == "true",
	}
	for effort := range strings.FieldsSeq(cells[8]) {
		spec.Efforts = append(spec.Efforts, routing.Effort(effort))
	}
	for i, cost := range strings.Fields(cells[11]) {
		spec.EffortCost[i] = number(cost)
	}
	return spec, bad
}
