package judge

import (
	"fmt"

	"github.com/gavel-judge/gavel/internal/strictjson"
	"github.com/gavel-judge/gavel/judge/internal/stats"
)

// statsIn returns the numbers in the seat's answer. Stats that will not do cost
// no turn: they are left out, with a remark in the log the first time.
func (s *seat) statsIn(answer strictjson.Value) map[string]float64 {
	object := answer.Get("stats")
	if object == nil || object.IsNull() {
		return nil
	}
	numbers, problem := stats.Read(object)
	if problem != nil && !s.statsRemarked {
		s.statsRemarked = true
		s.setup.Log.Remark(fmt.Sprintf(`not all of "stats" is kept: %v`, problem))
	}
	return numbers
}
