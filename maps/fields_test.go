package maps

import (
	"strconv"
	"testing"

	"pgregory.net/rapid"

	"github.com/gavel-judge/gavel/internal/testenv"
)

// A map's hash depends on how its numbers are written.
func TestMillionthsAreWrittenAsAnyNumberIs(t *testing.T) {
	testenv.Property(t, func(t *rapid.T) {
		n := float64(rapid.Int64Range(0, 1e15).Draw(t, "n"))
		for _, f := range []float64{n, n / 10, n / micro, -n / micro, n / micro / 10} {
			if got, want := string(appendFloat(nil, "", f)), strconv.FormatFloat(f, 'f', -1, 64); got != want {
				t.Fatalf("got %s, want %s", got, want)
			}
		}
	})
}
