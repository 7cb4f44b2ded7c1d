// Package routing decides which model and reasoning effort a task gets.
//
// [Decide] walks an ordered ladder of precedence levels, settles the model and
// the effort separately, and returns the route together with every reason for
// it. What people ask for comes first. What the router chooses by itself comes
// last, and must stay within its limits and pay for any prompt cache that it loses.
//
// The package is pure: it reads no file, clock or environment. It is given a host's
// models and tables in a [Policy], and the user's ways of working in [Habits]. All
// that it knows of past outcomes comes from a [Suggester].
package routing
