package judge

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/gavel-judge/gavel/internal/text"
	"github.com/gavel-judge/gavel/judge/bot"
	"github.com/gavel-judge/gavel/judge/replay"
)

// The default limits, in milliseconds.
const (
	DefaultTurnMS  = 500
	DefaultSetupMS = 5000
)

// maxMS is the longest limit: an hour.
const maxMS = 3_600_000

func limitsFor(limits replay.Limits, _ []bot.Bot) (replay.Limits, []string, error) {
	limits.TurnMS = cmp.Or(limits.TurnMS, DefaultTurnMS)
	limits.SetupMS = cmp.Or(limits.SetupMS, DefaultSetupMS)
	return limits, nil, errors.Join(checkMS("--turn-ms", limits.TurnMS), checkMS("--setup-ms", limits.SetupMS))
}

func checkMS(flag string, ms int) error {
	if ms < 1 || ms > maxMS {
		return fmt.Errorf("%s must be from 1 to %s, not %d", flag, text.Number(maxMS), ms)
	}
	return nil
}
