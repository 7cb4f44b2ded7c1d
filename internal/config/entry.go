package config

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"example.com/router/internal/textio"
)

// An entry is one value in the file, and the path to it.
type entry struct {
	config *Config
	path   string
	raw    json.RawMessage
}

// A field is a key that an object may have, and how its value is applied.
type field struct {
	name  string
	apply func(entry) error
}

// try applies an entry, or drops it with the reason.
func (e entry) try(apply func(entry) error) {
	if err := apply(e); err != nil {
		e.drop(err)
	} else {
		e.config.written[e.path] = true
	}
}

func (e entry) drop(err error) {
	const maxName = 80
	name := textio.Clip(e.path, maxName)
	if name == "" {
		name = "the top level"
	}
	e.config.Problems = append(e.config.Problems, textio.OneLine(fmt.Sprintf("%s is ignored: %v", name, err)))
}

func (e entry) child(name string, raw json.RawMessage) entry {
	return entry{e.config, strings.TrimPrefix(e.path+"."+name, "."), raw}
}

// decode reads an entry as a T.
func decode[T any](e entry) (T, error) {
	var v *T
	if err := json.Unmarshal(e.raw, &v); err != nil {
		return *new(T), textio.Plain(err)
	} else if v == nil {
		return *new(T), errors.New("the value is null")
	}
	return *v, nil
}

// fields applies the members of an object in the order of known, each by itself.
// Keys are matched in any letter case.
func (e entry) fields(known []field) {
	if err := e.eachField(known, func(member entry, f field) error { member.try(f.apply); return nil }, func(member entry, err error) error {
		member.drop(err)
		return nil
	}); err != nil {
		e.drop(err)
	}
}

// whole is like fields for an object that stands or falls as one.
func (e entry) whole(known []field) error {
	named := func(member entry, err error) error {
		if err != nil {
			return fmt.Errorf("%s: %w", strings.TrimPrefix(member.path, e.path+"."), err)
		}
		return nil
	}
	return e.eachField(known, func(member entry, f field) error { return named(member, f.apply(member)) }, named)
}

func (e entry) eachField(known []field, found func(entry, field) error, unknown func(entry, error) error) error {
	members, err := decode[map[string]json.RawMessage](e)
	if err != nil {
		return err
	}
	keys := slices.Sorted(maps.Keys(members))
	for _, f := range known {
		for len(keys) > 0 {
			i := slices.IndexFunc(keys, func(key string) bool { return strings.EqualFold(key, f.name) })
			if i < 0 {
				break
			}
			if err := found(e.child(f.name, members[keys[i]]), f); err != nil {
				return err
			}
			keys = slices.Delete(keys, i, i+1)
		}
	}
	for _, key := range keys {
		if err := unknown(e.child(key, nil), errors.New("unknown key")); err != nil {
			return err
		}
	}
	return nil
}

// table applies each member of an object whose keys are the user's own.
func table(apply func(name string, e entry) error) func(entry) error {
	return func(e entry) error {
		members, err := decode[map[string]json.RawMessage](e)
		for _, name := range slices.Sorted(maps.Keys(members)) {
			e.child(name, members[name]).try(func(member entry) error { return apply(name, member) })
		}
		return err
	}
}

// list applies each item of an array.
func list(apply func(entry) error) func(entry) error {
	return func(e entry) error {
		items, err := decode[[]json.RawMessage](e)
		for i, raw := range items {
			entry{e.config, fmt.Sprintf("%s[%d]", e.path, i), raw}.try(apply)
		}
		return err
	}
}

// set stores a value of the right type.
func set[T any](to *T) func(entry) error {
	return parsed(to, func(v T) (T, error) { return v, nil })
}

// parsed stores what parse makes of a value.
func parsed[In, Out any](to *Out, parse func(In) (Out, error)) func(entry) error {
	return func(e entry) error {
		in, err := decode[In](e)
		if err != nil {
			return err
		}
		out, err := parse(in)
		if err == nil {
			*to = out
		}
		return err
	}
}

// appended adds to a slice what parse makes of a value.
func appended[In, Out any](to *[]Out, parse func(In) (Out, error)) func(entry) error {
	return func(e entry) error {
		var out Out
		err := parsed(&out, parse)(e)
		if err == nil {
			*to = append(*to, out)
		}
		return err
	}
}

// between stores a number from least to most.
func between[T int | float64](to *T, least, most T) func(entry) error {
	return parsed(to, func(v T) (T, error) {
		if v < least || v > most {
			return v, fmt.Errorf("%v is not between %v and %v", v, least, most)
		}
		return v, nil
	})
}
