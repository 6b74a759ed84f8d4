//go:build unix

package main

import (
	"fmt"
	"math"
	"slices"
	"time"
)

// rounds is how often each side of a comparison is measured. The sides take
// turns, so that a change in the machine's speed reaches all alike.
const rounds = 7

// A figure is a measurement with its unit.
type figure struct {
	what  string
	value float64
	unit  string
}

func (f figure) String() string {
	decimals := max(0, 2-int(math.Floor(math.Log10(max(f.value, 0.01)))))
	if f.value == math.Trunc(f.value) {
		decimals = 0
	}
	return fmt.Sprintf("%s: %.*f %s", f.what, decimals, f.value, f.unit)
}

func verdict(met bool) string {
	if met {
		return "met"
	}
	return "MISSED"
}

func show(figures ...figure) {
	for _, f := range figures {
		fmt.Printf("  %s\n", f)
	}
}

// atMost prints a figure, its baseline, and their ratio against a ceiling.
func atMost(f, baseline figure, most float64) {
	show(f, baseline)
	ratio := f.value / baseline.value
	fmt.Printf("    ratio %.2f, target at most %g: %s\n", ratio, most, verdict(ratio <= most))
}

// atLeast is atMost for a floor.
func atLeast(f, baseline figure, least float64) {
	show(f, baseline)
	ratio := f.value / baseline.value
	fmt.Printf("    ratio %.2f, target at least %g: %s\n", ratio, least, verdict(ratio >= least))
}

// under prints a figure against a fixed ceiling.
func under(f figure, ceiling float64) {
	show(f)
	fmt.Printf("    target under %g: %s\n", ceiling, verdict(f.value < ceiling))
}

// medians runs the trials in turn, and returns the median of each.
func medians(trials ...func() (float64, error)) ([]float64, error) {
	samples := make([][]float64, len(trials))
	for range rounds {
		for i, trial := range trials {
			value, err := trial()
			if err != nil {
				return nil, err
			}
			samples[i] = append(samples[i], value)
		}
	}
	middle := make([]float64, len(trials))
	for i := range middle {
		middle[i] = percentile(samples[i], 50)
	}
	return middle, nil
}

func percentile(samples []float64, p float64) float64 {
	sorted := slices.Sorted(slices.Values(samples))
	return sorted[max(0, int(math.Ceil(p/100*float64(len(sorted))))-1)]
}

func micros(d time.Duration) float64 { return float64(d) / float64(time.Microsecond) }

func millis(d time.Duration) float64 { return float64(d) / float64(time.Millisecond) }
