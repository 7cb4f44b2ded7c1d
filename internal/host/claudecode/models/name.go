package models

import (
	"strconv"
	"strings"

	"example.com/router/routing"
)

const (
	maker = "claude"

	// longVariant ends the id of a model that is to have longWindow.
	longVariant = "[1m]"
	longWindow  = 1_000_000
)

// ParseName reads the id of a Claude model as any provider or gateway spells it.
// These are all claude-opus-4-6:
//
//	claude-opus-4-6[1m]
//	us.anthropic.claude-opus-4-6-20260205-v1:0
//	claude-opus-4-6@20260205
//	anthropic/claude-4.6-opus
//	Claude Opus 4.6
func ParseName(model routing.Model) (routing.Name, bool) {
	id, long := strings.CutSuffix(strings.ToLower(string(model)), longVariant)
	start := strings.LastIndex(id, maker)
	if start < 0 {
		return routing.Name{}, false
	}
	family, numbers := familyAndVersion(id[start+len(maker):])
	if family == "" || len(numbers) == 0 {
		return routing.Name{}, false
	}

	name := routing.Name{Family: family, Version: routing.Version{Major: numbers[0]}}
	plain := maker + "-" + family + "-" + strconv.Itoa(numbers[0])
	if len(numbers) > 1 && numbers[1] > 0 {
		name.Version.Minor = numbers[1]
		plain += "-" + strconv.Itoa(numbers[1])
	}
	name.ID = routing.Model(plain)
	if long {
		name.Window = longWindow
	}
	return name, true
}

// familyAndVersion reads a word and one or two small numbers, in either order.
// It stops at whatever follows them, such as a date.
func familyAndVersion(text string) (family string, numbers []int) {
	const mostDigits = 2
	separator := func(r rune) bool { return (r < 'a' || r > 'z') && (r < '0' || r > '9') }
	numbersFirst := false
	for word := range strings.FieldsFuncSeq(text, separator) {
		n, err := strconv.Atoi(word)
		switch {
		case err == nil && len(word) <= mostDigits && len(numbers) < 2 && !numbersFirst:
			numbers = append(numbers, n)
		case family == "" && !strings.ContainsAny(word, "0123456789"):
			family = word
			numbersFirst = len(numbers) > 0
		default:
			return family, numbers
		}
	}
	return family, numbers
}

// IsAnthropicID reports whether an id is spelt as Anthropic's own API spells it, and
// not as a cloud provider or a gateway does.
func IsAnthropicID(model routing.Model) bool {
	name, ok := ParseName(model)
	if !ok {
		return false
	}
	id := strings.TrimSuffix(string(model), longVariant)
	if last := strings.LastIndexByte(id, '-'); last > 0 {
		const dateLength = len("20250101")
		_, err := strconv.Atoi(id[last+1:])
		if tail := id[last+1:]; tail == "latest" || tail == "0" || err == nil && len(tail) == dateLength {
			id = id[:last]
		}
	}
	// Up to Claude 3, the version came before the family.
	version := strings.TrimPrefix(string(name.ID), maker+"-"+name.Family)
	return id == string(name.ID) || name.Version.Major <= 3 && id == maker+version+"-"+name.Family
}

// FindID returns the first id of a Claude model among some words.
func FindID(words string) (routing.Model, bool) {
	for word := range strings.FieldsSeq(words) {
		id := routing.Model(strings.Trim(word, `"'(),.;`+"`"))
		if _, ok := ParseName(id); ok {
			return id, true
		}
	}
	return "", false
}
