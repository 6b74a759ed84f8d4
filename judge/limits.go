package judge

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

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

// The limits of the 2017 contest, which its entries plan their time by.
const (
	icfpTurnMS  = 1000
	icfpSetupMS = 10_000
)

// limitsFor fills in the defaults that suit the bots. The notices are what the
// user should know about the bots and the limits.
func limitsFor(limits replay.Limits, bots []bot.Bot) (replay.Limits, []string, error) {
	limits, err := confinementFor(limits)
	if err != nil {
		return limits, nil, err
	}
	var notices []string
	for _, b := range bots {
		if b.Notice != "" && !slices.Contains(notices, b.Notice) {
			notices = append(notices, b.Notice)
		}
	}
	if at := slices.IndexFunc(bots, func(b bot.Bot) bool { return b.Dialect == bot.ICFP }); at >= 0 {
		notices = append(notices, useICFPLimits(&limits, bots[at].Name)...)
	}
	if limits.BankMS == 0 {
		limits.TurnMS = cmp.Or(limits.TurnMS, DefaultTurnMS)
	}
	limits.SetupMS = cmp.Or(limits.SetupMS, DefaultSetupMS)
	return limits, notices, CheckClock(limits)
}

func useICFPLimits(limits *replay.Limits, entrant string) (notices []string) {
	var defaults []string
	for _, limit := range []struct {
		flag, per string
		ms        *int
		in2017    int
	}{
		{"--setup-ms", "for setup", &limits.SetupMS, icfpSetupMS},
		{"--turn-ms", "a turn", &limits.TurnMS, icfpTurnMS},
	} {
		allowance := fmt.Sprintf("%d s %s", limit.in2017/1000, limit.per)
		if *limit.ms == 0 && (limit.ms != &limits.TurnMS || limits.BankMS == 0) {
			*limit.ms, defaults = limit.in2017, append(defaults, allowance)
		} else if *limit.ms < limit.in2017 {
			notices = append(notices, fmt.Sprintf("warning: %s %d is less than the %s that 2017 entries count on, so %s may time out",
				limit.flag, *limit.ms, allowance, entrant))
		}
	}
	if defaults != nil {
		notices = append(notices, fmt.Sprintf("%s is a 2017 entry, so every seat has that contest's %s", entrant, text.List(defaults, "and")))
	}
	return notices
}

// CheckClock reports a time in the limits that is out of range.
func CheckClock(l replay.Limits) error {
	leastTurn := 1
	if l.BankMS > 0 {
		leastTurn = 0
	}
	return errors.Join(checkMS("--turn-ms", l.TurnMS, leastTurn, maxMS), checkMS("--setup-ms", l.SetupMS, 1, maxMS),
		checkMS("--bank-ms", l.BankMS, 0, 24*maxMS), checkMS("--increment-ms", l.IncrementMS, 0, maxMS))
}

func checkMS(flag string, ms, least, most int) error {
	if ms < least || ms > most {
		return fmt.Errorf("%s must be from %d to %s, not %d", flag, least, text.Number(most), ms)
	}
	return nil
}
