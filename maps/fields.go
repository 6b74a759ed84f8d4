package maps

import (
	"fmt"
	"math"
	"strconv"

	"github.com/gavel-judge/gavel/internal/strictjson"
	"github.com/gavel-judge/gavel/internal/text"
)

// maxID keeps ids exact in languages whose only numbers are doubles.
const maxID = 1<<53 - 1

var errTooManyEdges = fmt.Errorf("it has more than the limit of %s edges", text.Number(MaxEdges))

// A Point is where a vertex or site is drawn.
type Point struct{ X, Y float64 }

// list returns the member of root called name, which must be a list.
func list(root strictjson.Value, name string) (strictjson.Value, error) {
	v := root.Get(name)
	if !v.IsList() {
		return nil, fmt.Errorf("%q must be a list, and is %s", name, v.Kind())
	}
	return v, nil
}

// parseID reads the id in the member called name.
func parseID(v strictjson.Value, name string) (int64, error) {
	id, ok := v.Int()
	if !ok {
		return 0, fmt.Errorf("%q must be a whole number, and is %s", name, v.Kind())
	}
	if id < 0 || id > maxID {
		return 0, fmt.Errorf("%q must be from 0 to 2^53-1, and is %d", name, id)
	}
	return id, nil
}

// parsePoint reads optional coordinates.
func parsePoint(x, y strictjson.Value) (p Point, given bool, err error) {
	if (x == nil || x.IsNull()) && (y == nil || y.IsNull()) {
		return p, false, nil
	}
	var okX, okY bool
	p.X, okX = x.Float()
	p.Y, okY = y.Float()
	if !okX || !okY {
		return p, false, fmt.Errorf(`"x" and "y" must both be numbers, and are %s and %s`, x.Kind(), y.Kind())
	}
	return p, true, nil
}

func appendInt(dst []byte, prefix string, n int64) []byte {
	return strconv.AppendInt(append(dst, prefix...), n, 10)
}

func appendFloat(dst []byte, prefix string, f float64) []byte {
	// Whole millionths, which generators draw, are written at a quarter of the cost.
	if n := math.Round(f * micro); n > 0 && n < 1e15 && n/micro == f {
		return appendMillionths(append(dst, prefix...), int64(n))
	}
	format := byte('f')
	if size := max(f, -f); size != 0 && (size < 1e-9 || size > 1e15) {
		format = 'e'
	}
	return strconv.AppendFloat(append(dst, prefix...), f, format, -1, 64)
}

func appendMillionths(dst []byte, n int64) []byte {
	dst = strconv.AppendInt(dst, n/micro, 10)
	point := len(dst)
	dst = strconv.AppendInt(dst, micro+n%micro, 10)
	for dst[point] = '.'; dst[len(dst)-1] == '0'; {
		dst = dst[:len(dst)-1]
	}
	if len(dst)-1 == point {
		return dst[:point]
	}
	return dst
}

func appendPoint(dst []byte, p Point) []byte {
	return appendFloat(appendFloat(dst, `,"x":`, p.X), `,"y":`, p.Y)
}

// appendComma separates the elements of a list that dst ends in.
func appendComma(dst []byte) []byte {
	if dst[len(dst)-1] == '[' {
		return dst
	}
	return append(dst, ',')
}

// An index finds positions by id. Ids that equal their positions, as all
// generated ones do, cost no hashing.
type index struct {
	count int32
	moved map[int64]int32 // nil while every id equals its position
}

// add gives id the next position, or reports that it already has one.
func (x *index) add(id int64) bool {
	if _, taken := x.find(id); taken {
		return false
	}
	if x.moved == nil && id != int64(x.count) {
		x.moved = make(map[int64]int32)
		for i := range x.count {
			x.moved[int64(i)] = i
		}
	}
	if x.moved != nil {
		x.moved[id] = x.count
	}
	x.count++
	return true
}

func (x *index) find(id int64) (int32, bool) {
	if x.moved == nil {
		return int32(id), id >= 0 && id < int64(x.count)
	}
	at, ok := x.moved[id]
	return at, ok
}
