// Package badinput marks the errors that are the user's to mend, such as a
// broken map or a wrong flag, as opposed to failures of the judge itself.
// The command line exits with status 2 for them.
package badinput

import (
	"errors"
	"fmt"
)

type marked struct{ error }

func (m marked) Unwrap() error { return m.error }

// Mark returns err marked as bad input, or nil if err is nil.
func Mark(err error) error {
	if err == nil {
		return nil
	}
	return marked{err}
}

// Errorf is fmt.Errorf for bad input.
func Errorf(format string, args ...any) error { return marked{fmt.Errorf(format, args...)} }

// Is reports whether err, or an error that it wraps, is marked.
func Is(err error) bool { return errors.As(err, new(marked)) }

// ExitStatus returns 0 for no error, 2 for bad input, and 1 for any other.
func ExitStatus(err error) int {
	switch {
	case err == nil:
		return 0
	case Is(err):
		return 2
	}
	return 1
}
