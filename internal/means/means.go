// Package means averages named numbers in bounded memory.
package means

// MostNames is how many names get a mean. Later ones are left out.
const MostNames = 256

// shrink keeps a sum of the largest numbers finite. As a power of two, it costs no precision.
const shrink = 0x1p-64

// A ByName holds a mean for each name. Its zero value is ready to use.
type ByName struct {
	sums map[string]sum
}

type sum struct{ shrunk, count float64 }

// Add counts each number towards the mean for its name. If the new names do not
// all fit under MostNames, none is added, so that a map's order makes no difference.
func (m *ByName) Add(numbers map[string]float64) {
	unknown := 0
	for name := range numbers {
		if _, known := m.sums[name]; !known {
			unknown++
		}
	}
	if m.sums == nil && unknown > 0 {
		m.sums = map[string]sum{}
	}
	fits := len(m.sums)+unknown <= MostNames
	for name, number := range numbers {
		if s, known := m.sums[name]; known || fits {
			m.sums[name] = sum{s.shrunk + number*shrink, s.count + 1}
		}
	}
}

// Means returns the means, or nil if no number has been added.
func (m *ByName) Means() map[string]float64 {
	if len(m.sums) == 0 {
		return nil
	}
	means := make(map[string]float64, len(m.sums))
	for name, s := range m.sums {
		means[name] = s.shrunk / s.count / shrink
	}
	return means
}

// Count returns how many numbers have been added under a name.
func (m *ByName) Count(name string) int { return int(m.sums[name].count) }

// AddMean counts that many numbers with that mean, unless the name is past MostNames.
func (m *ByName) AddMean(name string, mean float64, count int) {
	if m.sums == nil {
		m.sums = map[string]sum{}
	}
	if s, known := m.sums[name]; count > 0 && (known || len(m.sums) < MostNames) {
		m.sums[name] = sum{s.shrunk + mean*shrink*float64(count), s.count + float64(count)}
	}
}
