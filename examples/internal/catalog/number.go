package catalog

import (
	"flag"
	"fmt"
	"strconv"
)

// Number declares a flag that refuses numbers outside its range.
func Number[T int | float64](flags *flag.FlagSet, to *T, name string, value, least, most T, usage string) {
	*to = value
	flags.Var(ranged[T]{to, least, most}, name, usage)
}

type ranged[T int | float64] struct {
	value       *T
	least, most T
}

func (r ranged[T]) String() string {
	if r.value == nil { // The flag package prints a zero Value to recognise defaults.
		return ""
	}
	return fmt.Sprint(*r.value)
}

func (r ranged[T]) Set(written string) error {
	f, err := strconv.ParseFloat(written, 64)
	if inRange := f >= float64(r.least) && f <= float64(r.most); err != nil || !inRange {
		return fmt.Errorf("it must be a number from %v to %v", r.least, r.most)
	}
	if float64(T(f)) != f {
		return fmt.Errorf("it must be a whole number from %v to %v", r.least, r.most)
	}
	*r.value = T(f)
	return nil
}
