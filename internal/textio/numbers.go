package textio

import (
	"fmt"
	"strconv"
)

// Count writes a number with commas between its thousands.
func Count[N ~int | ~int64](n N) string {
	s := strconv.FormatInt(int64(n), 10)
	for i := len(s) - 3; i > 0 && s[i-1] != '-'; i -= 3 {
		s = s[:i] + "," + s[i:]
	}
	return s
}

// Plural writes a count of things whose plural takes an s.
func Plural[N ~int | ~int64](n N, thing string) string {
	if n == 1 {
		return "1 " + thing
	}
	return Count(n) + " " + thing + "s"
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
	amount, unit := float64(n), ""
	for _, next := range []string{"k", "M", "B"} {
		if amount < 999.95 {
			break
		}
		amount, unit = amount/1000, next
	}
	if unit == "" {
		return Count(n)
	}
	return fmt.Sprintf("%.1f%s", amount, unit)
}
