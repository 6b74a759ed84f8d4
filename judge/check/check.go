// Package check tries a bot in short games, and says what its author must mend.
package check

import (
	"bytes"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/gavel-judge/gavel/examples"
	"github.com/gavel-judge/gavel/internal/badinput"
	"github.com/gavel-judge/gavel/judge"
	"github.com/gavel-judge/gavel/judge/bot"
	"github.com/gavel-judge/gavel/judge/game"
	"github.com/gavel-judge/gavel/judge/gamedir"
	"github.com/gavel-judge/gavel/judge/referee"
	"github.com/gavel-judge/gavel/judge/replay"
)

// These limits keep a check short. A quick bot finishes its games. A slow bot's
// game is stopped once it has had its share of the budget and at least minTurns.
const (
	budget    = 20 * time.Second
	minTurns  = 10
	maxGames  = 16
	maxFaults = 3
)

// DefaultSeed makes a check give the same verdict each time.
const DefaultSeed = 1

var errEnough = errors.New("the check has seen enough of this game")

// Run plays b from the first seat and the last, over the settings' maps and
// variants, against the bundled bot that uses every kind of move. It stops at
// the first game in which b has a fault. A fault goes into the report: an error
// means that the check itself could not be carried out.
func Run(ctx context.Context, b bot.Bot, settings judge.Settings, seats int) (*Report, error) {
	return RunSeed(ctx, b, settings, seats, DefaultSeed)
}

// RunSeed is Run with other maps and seeds.
func RunSeed(ctx context.Context, b bot.Bot, settings judge.Settings, seats int, seed int64) (*Report, error) {
	if _, err := judge.NewDealer(settings, seats); err != nil {
		return nil, badinput.Mark(err)
	}
	opponent, err := opponentFor(ctx, b, settings)
	if err != nil {
		return nil, err
	}
	c := &checker{bot: b, opponent: opponent, settings: settings, seats: seats, seed: seed}
	defer c.judge.Close()
	c.games = min(maxGames, 2*max(len(settings.Maps), len(settings.Variants)))
	report := newReport(b, settings)
	for n := 0; n < c.games && len(report.Problems) == 0; n++ {
		if err := c.play(ctx, n, settings.Limits, report); err != nil {
			return nil, err
		}
		if n > 0 && report.brokeRules() && !settings.Limits.Fresh {
			if err := c.suspectReuse(ctx, n, report); err != nil {
				return nil, err
			}
		}
	}
	report.conclude()
	return report, nil
}

// opponentFor returns the bot called sparring, or else the game's first baseline,
// or if it has none, b itself.
func opponentFor(ctx context.Context, b bot.Bot, settings judge.Settings) (bot.Bot, error) {
	g, err := settings.FindGame()
	if err != nil {
		return b, err
	}
	rules := referee.For(g)
	resolver, name := gamedir.Resolver(rules, ""), examples.Sparring
	if baselines := rules.Info().Baselines; len(baselines) > 0 && resolver.Baselines[name] == "" {
		name = baselines[0].Name
	} else if len(baselines) == 0 && examples.Check(settings.Game, name, nil) != nil {
		return b, nil
	}
	return resolver.Resolve(ctx, name, settings.Limits)
}

type checker struct {
	judge         judge.Judge
	bot, opponent bot.Bot
	settings      judge.Settings
	seats, games  int
	seed          int64
}

// deal returns the nth game, and the bot's seat in it.
func (c *checker) deal(n int, limits replay.Limits) (*judge.Game, int, error) {
	// A map or variant is played twice, unless there are too many for that.
	pick := n * max(len(c.settings.Maps), len(c.settings.Variants)) / c.games
	one := c.settings
	one.Maps, one.Variants = one.Maps[pick%len(one.Maps):][:1], one.Variants[pick%len(one.Variants):][:1]
	dealer, err := judge.NewDealer(one, c.seats)
	if err != nil {
		return nil, 0, err
	}
	g := &judge.Game{Bots: slices.Repeat([]bot.Bot{c.opponent}, c.seats), Limits: limits}
	seat := n % 2 * (c.seats - 1)
	g.Bots[seat] = c.bot
	bot.MakeNamesUnique(g.Bots)
	g.Deal, err = dealer.Deal(0, judge.DeriveSeed(c.seed, "check", n))
	return g, seat, err
}

func (c *checker) play(ctx context.Context, n int, limits replay.Limits, report *Report) error {
	g, seat, err := c.deal(n, limits)
	if err != nil {
		return err
	}
	report.begin(g, seat)
	start := time.Now()
	g.Hooks.Record = func(record replay.Record, _ game.State) error {
		spent := time.Since(start) > budget/time.Duration(c.games)
		if report.observe(record); report.hopeless() || spent && report.current().Turns >= minTurns {
			return errEnough
		}
		return nil
	}
	var played bytes.Buffer
	if _, err := c.judge.Play(ctx, g, &played); err != nil && !errors.Is(err, errEnough) {
		return err
	}
	if len(report.Problems) > 0 {
		report.Replay = played.Bytes()
	}
	return nil
}

// suspectReuse plays a failed game again in a new process. A bot that then
// has no fault kept something from the game before.
func (c *checker) suspectReuse(ctx context.Context, n int, report *Report) error {
	limits := c.settings.Limits
	limits.Fresh = true
	again := newReport(c.bot, c.settings)
	if err := c.play(ctx, n, limits, again); err != nil {
		return err
	}
	if len(again.Problems) == 0 {
		report.warn(`It played the same game without a fault in a new process. If it says "reusable":true, it must forget the last game at each setup.`)
	}
	return nil
}
