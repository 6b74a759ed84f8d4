package protocol

import (
	"maps"
	"math"

	json "github.com/goccy/go-json"
)

// Stats are up to 32 numbers about a turn, as in &Stats{"depth": 7}. One that is
// not finite is left out, since JSON cannot hold it.
type Stats map[string]float64

func (s Stats) encode() ([]byte, error) {
	finite := maps.Clone(s)
	maps.DeleteFunc(finite, func(_ string, x float64) bool { return math.IsNaN(x) || math.IsInf(x, 0) })
	return json.Marshal(finite)
}
