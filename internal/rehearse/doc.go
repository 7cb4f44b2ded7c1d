// Package rehearse measures routes on a repository's own past commits.
//
// A commit that changes source and tests is a task with its own check, if its tests
// fail on its parent and pass on itself. An agent is given a throwaway copy of the
// parent with those tests added, and the commit's message. What it changed in the
// source is then carried into a fresh copy, where the check gives the verdict.
//
// Every route gets the same tasks, so outcomes come in pairs. A route that is clearly
// worse than another is dropped, and the rest of the budget goes to the others.
package rehearse
