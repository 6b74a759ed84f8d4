// Package narrate puts the records of a replay into words that are safe for a
// terminal.
package narrate

import (
	"fmt"
	"strings"

	"github.com/gavel-judge/gavel/internal/text"
	"github.com/gavel-judge/gavel/judge/replay"
)

// How much of a bot's own words Fault shows.
const (
	logLines = 12
	logBytes = 2000
	rawBytes = 400
)

// Game says in a line what a header's game is.
func Game(h *replay.Header) string {
	s := h.Game
	if h.Variant != "" {
		s += " (" + h.Variant + ")"
	}
	if h.MapName != "" {
		s += " on " + h.MapName
	}
	if !h.Concealed {
		s += fmt.Sprint(", seed ", h.Seed)
	}
	return text.Line(s)
}

// LogEnd returns as much of the end of a log as Fault shows.
func LogEnd(log string) string {
	log = text.LastLines(log, logLines)
	if len(log) > logBytes {
		return "…" + strings.ToValidUTF8(log[len(log)-logBytes:], "")
	}
	return log
}

// Fault explains a fault: when, after how long and why, and then what the bot
// answered and last logged. turn is nil for a setup.
func Fault(turn *int, e replay.Exchange) string {
	when := "at setup"
	if turn != nil {
		when = fmt.Sprint("on turn ", *turn)
	}
	s := fmt.Sprintf("%s %s, after %s: %s\n", e.Fault, when, text.Millis(e.MS), text.Line(e.Detail))
	if e.Raw != "" {
		s += "  It answered:\n" + text.Indent(text.Clip(e.Raw, rawBytes), "    | ")
	}
	if log := LogEnd(e.Log); log != "" {
		s += "  The end of its log:\n" + text.Indent(log, "    | ")
	}
	return s
}
