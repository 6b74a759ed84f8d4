package handin

import (
	"errors"
	"fmt"
	"strings"

	"github.com/gavel-judge/gavel/internal/badinput"
)

// A Cause says why no program could be made from a hand-in.
type Cause string

// The causes. All but MissingTool are the hand-in's own.
const (
	// Unusable is any fault of the files that has no cause of its own, such as a
	// damaged archive or a binary for another system.
	Unusable  Cause = "unusable"
	NoProgram Cause = "no_program"
	// Ambiguous says that more than one program could be meant.
	Ambiguous   Cause = "ambiguous"
	BuildFailed Cause = "build_failed"
	BuildLimit  Cause = "build_limit"
	// MissingTool says that this machine lacks a compiler or an interpreter.
	MissingTool Cause = "missing_tool"
)

// An Error says why a hand-in gives no program.
type Error struct {
	Cause  Cause
	Reason string
	// Output is the start of what the compiler wrote, which quotes the source.
	Output string
}

func (e *Error) Error() string {
	if e.Output == "" {
		return e.Reason
	}
	return e.Reason + ":\n" + strings.TrimRight(e.Output, "\n")
}

// Errorf returns an *Error, marked as bad input.
func Errorf(cause Cause, format string, args ...any) error {
	return badinput.Mark(&Error{Cause: cause, Reason: fmt.Sprintf(format, args...)})
}

// CauseOf returns why a bot could not be found or built, or "" if err is nil or
// is a failure of the judge itself.
func CauseOf(err error) Cause {
	if refusal := new(Error); errors.As(err, &refusal) {
		return refusal.Cause
	} else if badinput.Is(err) {
		return Unusable
	}
	return ""
}
