package badinput

import "fmt"

// A FlagError is bad input that one flag is to blame for, so that a caller can
// add where the flag's value came from.
type FlagError struct {
	// Flag is the name without its dashes.
	Flag string
	Err  error
}

func (e *FlagError) Error() string { return e.Err.Error() }

func (e *FlagError) Unwrap() error { return e.Err }

// Flag blames a flag for err, or returns nil if err is nil.
func Flag(name string, err error) error {
	if err == nil {
		return nil
	}
	return marked{&FlagError{name, err}}
}

// Flagf blames a flag, in a message that starts with it.
func Flagf(name, format string, args ...any) error {
	return Flag(name, fmt.Errorf("--%s %w", name, fmt.Errorf(format, args...)))
}
