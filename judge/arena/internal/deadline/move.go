package deadline

import (
	"fmt"
	"strings"
	"time"

	"github.com/gavel-judge/gavel/internal/text"
)

// A Move is a change of one section's deadline.
type Move struct {
	Section  string
	From, To Time
}

// Earlier reports whether entrants lose time that they were promised.
func (m Move) Earlier() bool { return !m.From.IsZero() && !m.To.IsZero() && m.To.At.Before(m.From.At) }

// Lost says how much time an earlier deadline takes away.
func (m Move) Lost() string { return Span(m.From.At.Sub(m.To.At)) }

// ToAsBefore returns the new deadline in the old one's zone, so that a wrong zone stands out.
func (m Move) ToAsBefore() Time {
	if place, err := time.LoadLocation(m.From.Zone); err == nil && strings.Contains(m.From.Zone, "/") {
		return Time{m.To.At.In(place), m.From.Zone}
	}
	return Time{m.From.Local(m.To.At), m.From.Zone}
}

// Warning describes a move that is Earlier.
func (m Move) Warning() string {
	return fmt.Sprintf("the deadline of section %s is now %s earlier: it was %s, and is %s", m.Section, m.Lost(), m.From, m.ToAsBefore())
}

// Span writes a duration in words. It rounds down, so that nobody is promised
// more time than there is.
func Span(d time.Duration) string {
	switch minutes := int(d.Minutes()); {
	case minutes >= 48*60:
		return text.Count(minutes/(24*60), "day")
	case minutes >= 60:
		return fmt.Sprintf("%d h %d min", minutes/60, minutes%60)
	case minutes >= 2:
		return text.Count(minutes, "minute")
	}
	return text.Count(max(0, int(d.Seconds())), "second")
}
