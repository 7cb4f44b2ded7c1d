package textio

import (
	"fmt"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"
)

// Count writes a number with commas between its thousands.
func Count[N ~int | ~int64](n N) string { return humanize.Comma(int64(n)) }

// Plural writes a count of things, such as "1 reply" or "1,200 replies".
func Plural[N ~int | ~int64](n N, thing string) string {
	return Count(n) + " " + english.PluralWord(int(n), thing, "")
}

// USD writes an amount of dollars, with more places where cents would hide it.
func USD(amount float64) string {
	sign := ""
	if amount < 0 {
		sign, amount = "-", -amount
	}
	if amount > 0 && amount < 0.1 {
		return fmt.Sprintf("%s$%.3f", sign, amount)
	}
	return fmt.Sprintf("%s$%.2f", sign, amount)
}

// Percent writes a share of 1 as a whole percentage.
func Percent(share float64) string { return fmt.Sprintf("%.0f%%", 100*share) }

// Rounded writes a large count in a few characters, as in 318.9M.
func Rounded(n int64) string {
	if n < 1000 {
		return Count(n)
	}
	const roundsUp = 999.95 // to 1000.0, which is 1.0 of the next unit
	amount, prefix := humanize.ComputeSI(float64(n))
	if amount >= roundsUp {
		_, prefix = humanize.ComputeSI(2 * float64(n))
		amount /= 1000
	}
	if prefix == "G" {
		prefix = "B" // as people count tokens and dollars
	}
	return fmt.Sprintf("%.1f%s", amount, prefix)
}

// LocalTime writes a moment to the second, in the user's time zone.
func LocalTime(t time.Time) string { return t.Local().Format(time.DateTime) }
