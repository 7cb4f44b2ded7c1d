// Package routing decides which model and reasoning effort a task gets.
//
// [Decide] walks an ordered ladder of precedence levels, settles the model and
// the effort separately, and returns the route together with every reason for
// it. The package is pure: it reads no file, clock or environment, and all that
// it knows of past work comes from the [Suggester] that it is given.
package routing
