// Package stats reads the named numbers that a bot gives about a
// turn, or a referee about a game.
package stats

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/gavel-judge/gavel/internal/strictjson"
)

// The limits on one object of stats.
const (
	Most         = 32
	maxNameBytes = 64
)

// Read returns the numbers in an object, as far as they keep to the limits, and
// what is wrong with the first member that it left out.
func Read(object strictjson.Value) (numbers map[string]float64, problem error) {
	if !object.IsObject() {
		return nil, fmt.Errorf("it must be an object, and is %s", object.Kind())
	}
	numbers = map[string]float64{}
	for key, v := range object.Members() {
		name := strings.ToValidUTF8(string(key), "\uFFFD")
		number, ok := v.Float()
		switch _, repeated := numbers[name]; {
		case len(numbers) == Most:
			return numbers, cmp.Or(problem, fmt.Errorf("there are more than the limit of %d numbers", Most))
		case len(name) <= maxNameBytes && ok && !repeated:
			numbers[name] = number
		case problem != nil:
		case len(name) > maxNameBytes:
			problem = errors.New("a name is longer than the limit of 64 bytes")
		case !ok:
			problem = fmt.Errorf("%q must be a number, and is %s", name, v.Kind())
		default:
			problem = fmt.Errorf("%q is given twice", name)
		}
	}
	return numbers, problem
}
