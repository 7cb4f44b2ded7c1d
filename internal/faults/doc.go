// Package faults holds the tests that try to break the real binary: races, kills,
// full and read-only disks, damage and oversized input. scripts/faults runs them
// at full strength.
package faults
