package check

import (
	"github.com/gavel-judge/gavel/judge"
	"github.com/gavel-judge/gavel/judge/bot"
	"github.com/gavel-judge/gavel/judge/internal/cause"
	"github.com/gavel-judge/gavel/judge/replay"
)

// Advise says how to mend a fault that a stored replay shows.
func Advise(b bot.Bot, settings judge.Settings, p Problem) string {
	// A replay does not record why a bot timed out, so assume the commonest cause.
	if p.Fault == replay.Timeout && p.Turn != nil {
		p.Cause = cause.Slow
	}
	return newReport(b, settings).advice(p)
}
