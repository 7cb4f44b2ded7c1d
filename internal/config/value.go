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

// A key is one member of an object in the file.
type key struct {
	name string
	doc  string // for the schema
	value
}

// A value says how one part of the file is read, shown and described. Each is
// bound to the variable that it sets.
type value struct {
	read   func(entry) error
	schema func() schema

	// Either current returns the effective value, or members lists what it is made
	// of, and each of those is shown by itself.
	current func() any
	members func() []key
}

// A schema is a piece of JSON Schema.
type schema = map[string]any

// An entry is one value in the file, and the path to it.
type entry struct {
	config *Config
	path   string
	raw    json.RawMessage
}

func (e entry) member(name string, raw json.RawMessage) entry {
	return entry{config: e.config, path: join(e.path, name), raw: raw}
}

func join(path, name string) string { return strings.TrimPrefix(path+"."+name, ".") }

// apply reads an entry, or drops it with the reason.
func (e entry) apply(v value) {
	if err := v.read(e); err != nil {
		e.drop(err)
		return
	}
	e.config.written[e.path] = true
}

func (e entry) drop(err error) {
	const longestName = 80
	name := textio.Clip(e.path, longestName)
	if name == "" {
		name = "the top level"
	}
	e.config.Problems = append(e.config.Problems, textio.OneLine(fmt.Sprintf("%s is ignored: %v", name, err)))
	e.config.dropped = append(e.config.dropped, e.path)
	if meantToExclude(e.path) || countExcludes(e.raw) > 0 {
		e.config.ExcludeUnreadable = true
	}
}

// decode reads an entry as a T.
func decode[T any](e entry) (T, error) {
	var zero T
	var v *T
	if err := json.Unmarshal(e.raw, &v); err != nil {
		return zero, textio.Plain(err)
	}
	if v == nil {
		return zero, errors.New("the value is null")
	}
	return *v, nil
}

// parsed is a value that parse makes of an In.
func parsed[In, Out any](to *Out, parse func(In) (Out, error), describe func() schema) value {
	read := func(e entry) error {
		in, err := decode[In](e)
		if err != nil {
			return err
		}
		out, err := parse(in)
		if err != nil {
			return err
		}
		*to = out
		return nil
	}
	return value{read: read, schema: describe, current: func() any { return *to }}
}

func asItIs[T any](v T) (T, error) { return v, nil }

// flag is true or false. Quotes around either leave no doubt of what was meant.
func flag(to *bool) value {
	v := parsed(to, asItIs, func() schema { return schema{"type": "boolean", "default": *to} })
	read := v.read
	v.read = func(e entry) error {
		if bare := strings.ToLower(strings.Trim(string(e.raw), `"`)); bare == "true" || bare == "false" {
			e.raw = []byte(bare)
		}
		return read(e)
	}
	return v
}

func text[T any](to *T, parse func(string) (T, error)) value {
	return parsed(to, parse, func() schema { return schema{"type": "string"} })
}

// choice is a text with a fixed set of spellings, which parse enforces.
func choice[T ~string](to *T, parse func(string) (T, error), choices ...T) value {
	return parsed(to, parse, func() schema {
		if *to == "" {
			return schema{"enum": choices}
		}
		return schema{"enum": choices, "default": *to}
	})
}

func number[T int | float64](to *T, least, most T) value {
	inRange := func(n T) (T, error) {
		if n < least || n > most {
			return n, fmt.Errorf("%v is not between %v and %v", n, least, most)
		}
		return n, nil
	}
	return parsed(to, inRange, func() schema {
		s := schema{"type": "number", "minimum": least, "maximum": most}
		if _, whole := any(least).(int); whole {
			s["type"] = "integer"
		}
		if *to >= least && *to != 0 {
			s["default"] = *to
		}
		return s
	})
}

// shownAs returns v with another way to show it.
func (v value) shownAs(current func() any) value {
	v.current = current
	v.members = nil
	return v
}

// then returns v with a step that follows a successful reading, and may refuse it.
func (v value) then(finish func() error) value {
	read := v.read
	v.read = func(e entry) error {
		if err := read(e); err != nil {
			return err
		}
		return finish()
	}
	return v
}

// list is an array. An item that cannot be read is dropped, and the rest applies.
func list[T any](to *[]T, item func(*T) value) value {
	read := func(e entry) error {
		items, err := decode[[]json.RawMessage](e)
		for i, raw := range items {
			var v T
			keep := func() error {
				*to = append(*to, v)
				return nil
			}
			entry{config: e.config, path: fmt.Sprintf("%s[%d]", e.path, i), raw: raw}.apply(item(&v).then(keep))
		}
		return err
	}
	return value{
		read:    read,
		schema:  func() schema { return schema{"type": "array", "items": item(new(T)).schema()} },
		current: func() any { return append([]T{}, *to...) },
	}
}

// table is an object whose keys are the user's own. Names lists those in effect.
func table(names func() []string, member func(name string) value) value {
	read := func(e entry) error {
		members, err := decode[map[string]json.RawMessage](e)
		for _, name := range slices.Sorted(maps.Keys(members)) {
			e.member(name, members[name]).apply(member(name))
		}
		return err
	}
	return value{
		read:   read,
		schema: func() schema { return schema{"type": "object", "additionalProperties": member("").schema()} },
		members: func() (keys []key) {
			for _, name := range names() {
				keys = append(keys, key{name: name, value: member(name)})
			}
			return keys
		},
	}
}

// section is an object whose members stand or fall each by itself.
func section(keys ...key) value {
	return object(keys, func(e entry, v value) error {
		e.apply(v)
		return nil
	})
}

// record is an object that stands or falls as one.
func record(keys ...key) value {
	return object(keys, func(e entry, v value) error { return v.read(e) })
}

// object reads members in the order of keys, and matches their names in any
// letter case. It stops at the first for which read returns an error.
func object(keys []key, read func(entry, value) error) value {
	unknown := value{read: func(entry) error { return errors.New("unknown key") }}
	readAll := func(e entry) error {
		members, err := decode[map[string]json.RawMessage](e)
		if err != nil {
			return err
		}
		place := func(name string) int {
			i := slices.IndexFunc(keys, func(k key) bool { return strings.EqualFold(k.name, name) })
			if i < 0 {
				return len(keys)
			}
			return i
		}
		names := slices.Sorted(maps.Keys(members))
		slices.SortStableFunc(names, func(a, b string) int { return place(a) - place(b) })
		for _, name := range names {
			k := key{name: name, value: unknown}
			if i := place(name); i < len(keys) {
				k = keys[i]
			}
			if err := read(e.member(k.name, members[name]), k.value); err != nil {
				return fmt.Errorf("%s: %w", k.name, err)
			}
		}
		return nil
	}
	describe := func() schema {
		properties := schema{}
		for _, k := range keys {
			property := k.schema()
			property["description"] = k.doc
			properties[k.name] = property
		}
		return schema{"type": "object", "additionalProperties": false, "properties": properties}
	}
	return value{read: readAll, schema: describe, members: func() []key { return keys }}
}
