package check

import (
	"context"
	"errors"
	"slices"

	"github.com/gavel-judge/gavel/judge"
	"github.com/gavel-judge/gavel/judge/gamedir"
	"github.com/gavel-judge/gavel/judge/internal/client"
	"github.com/gavel-judge/gavel/judge/referee"
)

// RunGame builds a game's own referee, and tries it at its smallest table and its largest.
// Problems go into the report: an error means that the check itself could not be carried out.
func RunGame(ctx context.Context, settings judge.Settings, seed int64) (*GameReport, error) {
	if settings.Info == nil || settings.Referee == nil {
		return nil, errors.New("only a game with its own referee can be checked")
	}
	c := &gameChecker{
		settings: settings, referee: settings.Referee, info: settings.Referee.Info(), seed: seed,
		report: &GameReport{Game: settings.Game, Trials: []Trial{}, Problems: []GameProblem{}, Warnings: []string{}},
	}
	defer c.judge.Close()
	if err := gamedir.Build(ctx, c.referee, settings.Limits); isOwnFault(err) {
		c.report.begin("build", c.info.Seats[0])
		_ = c.blameFiles(err, "while finding and building the referee", `Mend the referee, or the "referee" line in game.toml.`) // It only ends the trial.
		return c.report, nil
	} else if err != nil {
		return nil, err
	}
	for _, seats := range slices.Compact([]int{c.info.Seats[0], c.info.Seats[1]}) {
		if err := c.tryTable(ctx, seats); err != nil {
			return nil, err
		}
		// A larger table would mostly show the same problems again.
		if len(c.report.Problems) > 0 {
			return c.report, nil
		}
	}
	c.report.OK = true
	c.warnOfGaps()
	return c.report, nil
}

type gameChecker struct {
	judge    judge.Judge
	settings judge.Settings
	referee  referee.Referee
	info     *referee.Info
	seed     int64
	report   *GameReport

	// dealer deals the table that is being tried, and sample is the first game at it.
	dealer *judge.Dealer
	seats  int
	sample *recording

	// What the referee has been seen to do.
	drew, objected bool
}

func (c *gameChecker) tryTable(ctx context.Context, seats int) (err error) {
	if c.dealer, err = judge.NewDealer(c.settings, seats); err != nil {
		return err
	}
	c.seats, c.sample = seats, nil
	// The sample must come from a new process. Otherwise a referee that is random could
	// not be told from one that remembers its last game.
	c.referee.Close()
	// A referee that starts the bots itself cannot be given made-up answers.
	fed, smallest := c.info.Protocol != referee.Command, seats == c.info.Seats[0]
	for _, trial := range []struct {
		name    string
		applies bool
		run     func(context.Context) error
	}{
		{"baselines", len(c.info.Baselines) > 0, c.tryBaselines},
		{"no bots", len(c.info.Baselines) == 0 && fed, c.tryNoBots},
		{"same seed", fed && c.info.Repeatable, c.trySameSeed},
		{"faults", fed, c.tryFaults},
		{"junk", fed, c.tryJunk},
		{"cases", fed && smallest && len(c.settings.Maps) > 1, c.tryCases},
		{"kits", smallest && len(c.info.Kits) > 0, c.tryKits},
	} {
		if !trial.applies {
			continue
		}
		c.report.begin(trial.name, seats)
		if err := trial.run(ctx); err != nil && !errors.Is(err, errEnough) {
			return err
		}
		if c.sample == nil {
			break // The other trials are variations on it.
		}
	}
	return nil
}

func (c *gameChecker) deal(round int) (judge.Deal, error) {
	return c.dealer.Deal(round, judge.DeriveSeed(c.seed, "check", round))
}

// blame ends a trial with a problem, if err is the referee's failure.
func (c *gameChecker) blame(err error, when, advice string) error {
	failure, ok := errors.AsType[*referee.Failure](err)
	if !ok {
		return err
	}
	switch {
	case errors.Is(err, client.ErrNoSeed):
		advice = "Add repeatable = false to game.toml. The referee is then sent no ###Seed."
	case c.info.Protocol != referee.Gavel:
		advice = "Find the cause in the referee's log. docs/existing.md says what it is sent, and what it must print."
	}
	return c.report.fail(GameProblem{When: when, Step: &failure.Step, Detail: failure.Cause.Error(), Log: failure.Log, Advice: advice})
}

func (c *gameChecker) warnOfGaps() {
	own := c.info.Protocol == referee.Gavel
	for _, gap := range []struct {
		found   bool
		warning string
	}{
		{len(c.info.Baselines) == 0, `It has no baselines, so no game was played with real moves. List a bot under [bots] in game.toml: "gavel check BOT" takes one as the opponent.`},
		{own && !c.objected, `It ruled no junk move illegal. When a move breaks the rules, list its seat in the step's "illegal", so that the bot's author learns of the mistake.`},
		{own && !c.drew, `No step has a "picture", so the viewer can show only scores and moves.`},
		{own && c.info.Rules == "", `It has no rules for people. Name a file with "rules" in game.toml, and the arena and the kits will include it.`},
	} {
		if gap.found {
			c.report.warn(gap.warning)
		}
	}
}
