package standings

import (
	"html/template"
	"math"
	"strconv"
	"strings"

	"github.com/gavel-judge/gavel/internal/text"
)

// chips fills the template of that name.
type chips struct {
	Root  string
	Games []GameResult
}

// Formats are the ways in which templates write numbers.
func Formats() template.FuncMap {
	return template.FuncMap{
		"count":  func(n int) string { return text.Number(n) },
		"score":  func(n int64) string { return strings.Replace(text.Number(n), "-", "−", 1) },
		"points": points,
		"signed": signed,
		"ms":     text.Millis,
		"chips":  func(root string, games []GameResult) chips { return chips{root, games} },
		"share":  share,
		"percent": func(share *float64) string {
			switch { // Rounding must not claim certainty.
			case *share < 0.001:
				return "<0.1%"
			case *share > 0.999:
				return ">99.9%"
			}
			return strconv.FormatFloat(100**share, 'f', 1, 64) + "%"
		},
	}
}

// points writes a number of points, which is whole or a half.
func points(p float64) string {
	switch whole := int(p); {
	case p == float64(whole):
		return text.Number(whole)
	case whole == 0:
		return "½"
	default:
		return text.Number(whole) + "½"
	}
}

// share writes a share of 1 as a percentage, or a dash if there is none.
func share(value *float64) string {
	if value == nil {
		return "–"
	}
	return strings.Replace(strconv.FormatFloat(100**value, 'f', 2, 64), "-", "−", 1) + "%"
}

// signed writes a rating or a margin, or a dash if there is none.
func signed(value *float64) string {
	if value == nil {
		return "–"
	}
	switch n := int64(math.Round(*value)); {
	case n < 0:
		return "−" + text.Number(-n)
	case n > 0:
		return "+" + text.Number(n)
	}
	return "0"
}

// Range writes the interval.
func (i Interval) Range() string {
	switch {
	case i.Low == nil && i.High == nil:
		return ""
	case i.Low == nil:
		return "up to " + signed(i.High)
	case i.High == nil:
		return signed(i.Low) + " or more"
	}
	return signed(i.Low) + " to " + signed(i.High)
}
