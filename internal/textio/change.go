package textio

import (
	"fmt"
	"math"
)

// Change writes a signed share of 1 as a whole percentage with its sign.
func Change(share float64) string {
	if percent := math.Round(100 * share); percent != 0 {
		return fmt.Sprintf("%+.0f%%", percent)
	}
	return "0%"
}
