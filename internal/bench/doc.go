// Package bench holds the benchmarks of whole processes, and of a bank, at
// several sizes. scripts/bench runs them; docs/benchmarks.md has the figures.
package bench
