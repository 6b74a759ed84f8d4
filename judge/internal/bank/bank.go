// Package bank is the arithmetic of a time bank. The turn loop and verification
// share it, and it counts in the microseconds that a replay keeps, so that
// they agree exactly.
package bank

import (
	"math"
	"time"

	"github.com/gavel-judge/gavel/judge/referee"
)

// A Bank is one seat's time beyond that of each turn.
type Bank struct {
	left, turn, increment time.Duration
	// inSetup is set while the seat's next answer has the setup's time.
	inSetup bool
}

// New returns a seat's bank at the start of a game.
func New(clock referee.Clock, dialect string) Bank {
	ms := func(n int) time.Duration { return time.Duration(n) * time.Millisecond }
	return Bank{left: ms(clock.BankMS), turn: ms(clock.TurnMS), increment: ms(clock.IncrementMS), inSetup: dialect == referee.Text}
}

// Left returns the time in the bank.
func (b *Bank) Left() time.Duration { return b.left }

// Spend settles a turn that took ms.
func (b *Bank) Spend(ms float64, timedOut bool) {
	switch over := time.Duration(math.Round(ms*1000))*time.Microsecond - b.turn; {
	case timedOut:
		b.left = 0
	case b.inSetup:
		b.inSetup = false
		return
	case over > 0:
		b.left = max(0, b.left-over)
	}
	b.left += b.increment
}
