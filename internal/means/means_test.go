package means

import (
	"maps"
	"math"
	"strconv"
	"testing"
)

func TestEachNameIsAveragedOverTheTimesThatItWasGiven(t *testing.T) {
	var m ByName
	m.Add(map[string]float64{"depth": 4, "huge": math.MaxFloat64})
	m.Add(nil)
	m.Add(map[string]float64{"depth": 7, "huge": math.MaxFloat64, "once": -1})
	if got, want := m.Means(), (map[string]float64{"depth": 5.5, "huge": math.MaxFloat64, "once": -1}); !maps.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestEverNewNamesTakeBoundedMemory(t *testing.T) {
	var m ByName
	for i := range 1001 {
		m.Add(map[string]float64{"turn": float64(i), strconv.Itoa(i): 1})
	}
	if got := m.Means(); len(got) != MostNames || got["turn"] != 500 {
		t.Errorf("it has %d names, and a mean of %v", len(got), got["turn"])
	}
}
