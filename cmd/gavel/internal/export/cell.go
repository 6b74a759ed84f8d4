package export

import (
	"math"
	"strconv"
	"strings"

	"github.com/gavel-judge/gavel/internal/strictjson"
)

// A kind is the type of a cell or a column.
type kind int

const (
	missing kind = iota
	integer
	fractional
	boolean
	textual
)

// widen returns the kind of a column that holds both.
func widen(a, b kind) kind {
	switch {
	case a == b || a == missing || b == missing || max(a, b) == fractional:
		return max(a, b)
	default:
		return textual
	}
}

// A cell is a value as it is written, before any quoting.
type cell struct {
	kind kind
	text string
}

func whole[N int | int64](n N) cell { return cell{integer, strconv.FormatInt(int64(n), 10)} }

func optional[N int | int64](n *N) cell {
	if n == nil {
		return cell{}
	}
	return whole(*n)
}

// decimal is for a number that may have a fraction, even if this one has none.
func decimal(x float64) cell {
	if math.IsInf(x, 0) {
		return cell{}
	}
	return cell{fractional, strconv.FormatFloat(x, 'g', -1, 64)}
}

func number(x float64) cell {
	if x == math.Trunc(x) && math.Abs(x) <= 1<<53 {
		return whole(int64(x))
	}
	return decimal(x)
}

func words(s string) cell {
	if s == "" {
		return cell{}
	}
	return cell{textual, s}
}

func fromJSON(v strictjson.Value) cell {
	if n, ok := v.Int(); ok {
		return whole(n)
	} else if x, ok := v.Float(); ok {
		return decimal(x)
	} else if s, ok := v.Text(); ok {
		return words(s)
	} else if string(v) == "true" || string(v) == "false" {
		return cell{boolean, string(v)}
	}
	return words(string(v))
}

// appendBare appends a cell of a column that is not textual.
func (c cell) appendBare(dst []byte, column kind) []byte {
	dst = append(dst, c.text...)
	if column == fractional && !strings.ContainsAny(c.text, ".e") {
		dst = append(dst, ".0"...)
	}
	return dst
}
