package routing

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// A Model is a full model id. In a [Policy]'s tables and in a [Request] it may
// also be one of the policy's aliases; in a [Decision] it never is.
type Model string

// SessionModel and SessionEffort stand, in a [Policy]'s tables, for whatever the
// session has. Unlike an empty part, they keep lower levels from setting it.
const (
	SessionModel  Model  = "session"
	SessionEffort Effort = "session"
)

// An Effort is a place on the router's scale of reasoning effort. The [Catalog]
// says which of them each model takes. The zero value is no level: unset, unknown,
// or not taken by the model.
type Effort string

// The efforts, lowest first.
const (
	Low    Effort = "low"
	Medium Effort = "medium"
	High   Effort = "high"
	XHigh  Effort = "xhigh"
	Max    Effort = "max"
)

var efforts = []Effort{Low, Medium, High, XHigh, Max}

// Efforts returns every effort, lowest first.
func Efforts() []Effort { return slices.Clone(efforts) }

// ParseEffort reads an effort in any letter case.
func ParseEffort(s string) (Effort, error) {
	e := Effort(strings.ToLower(strings.TrimSpace(s)))
	if e.Rank() < 0 {
		return "", fmt.Errorf("unknown effort %q: choose %s", s, oneOf(efforts))
	}
	return e, nil
}

// Rank is the effort's place, from 0 for [Low] to 4 for [Max], or -1 for none.
func (e Effort) Rank() int { return slices.Index(efforts, e) }

// A Route is a model and an effort. Either may be empty, which leaves it to the
// next level of precedence, and in the end to the session.
type Route struct {
	Model  Model  `json:"model"`
	Effort Effort `json:"effort"`
}

// String returns MODEL@EFFORT, or the one part that is set.
func (r Route) String() string {
	if r.Model == "" || r.Effort == "" {
		return string(r.Model) + string(r.Effort)
	}
	return string(r.Model) + "@" + string(r.Effort)
}

// Short is like String, for a narrow place. It leaves out the maker's name from
// an id of the form maker-family-version.
func (r Route) Short() string {
	const digits = "0123456789"
	parts := strings.SplitN(string(r.Model), "-", 3)
	if len(parts) == 3 && !strings.ContainsAny(parts[0]+parts[1], digits) && strings.IndexAny(parts[2], digits) == 0 {
		r.Model = Model(parts[1] + "-" + parts[2])
	}
	return r.String()
}

// Capped returns r with no more effort than limit. An empty limit is none.
func (r Route) Capped(limit Effort) Route {
	if limit.Rank() >= 0 && r.Effort.Rank() > limit.Rank() {
		r.Effort = limit
	}
	return r
}

// Or fills the empty parts of r from fallback.
func (r Route) Or(fallback Route) Route {
	return Route{cmp.Or(r.Model, fallback.Model), cmp.Or(r.Effort, fallback.Effort)}
}

// within reports whether r agrees with every part of settled that is set.
func (r Route) within(settled Route) bool { return settled.Or(r) == r }

// oneOf lists choices for an error message: "a, b or c".
func oneOf[S ~string](choices []S) string {
	var b strings.Builder
	for i, c := range choices {
		switch {
		case i == 0:
		case i == len(choices)-1:
			b.WriteString(" or ")
		default:
			b.WriteString(", ")
		}
		b.WriteString(string(c))
	}
	return b.String()
}
