package arena

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/gavel-judge/gavel/internal/badinput"
	"github.com/gavel-judge/gavel/judge"
	"github.com/gavel-judge/gavel/judge/arena/internal/store"
	"github.com/gavel-judge/gavel/judge/contest"
	"github.com/gavel-judge/gavel/judge/referee"
)

// A Plan is what an arena plays.
type Plan struct {
	// Contest is each finale's spec, without entrants or seed. Checks and the
	// ladder follow its Settings and Players.
	Contest contest.Spec
	// Seed, if set, is what the finales' seeds derive from. Otherwise each is
	// drawn as its finale begins.
	Seed *int64
}

// choosePlan picks between the stored plan and the given one, and stores its choice.
func (c *Config) choosePlan(s *store.Store) (*store.Plan, error) {
	old, err := s.Plan()
	if err != nil || old != nil && c.Keep {
		return old, err
	}
	plan := store.Plan(c.Plan)
	limits := &plan.Contest.Settings.Limits
	limits.Sandbox, limits.Fresh, limits.Memory = true, true, cmp.Or(limits.Memory, judge.DefaultMemory)
	plan.Contest.Compress, plan.Contest.Players = true, plan.Seats()
	if err := checkPlan(&plan); err != nil {
		return nil, badinput.Mark(err)
	}
	if old == nil {
		return &plan, s.SetPlan(&plan, false)
	}
	games, finales := differences(gameSettings(old), gameSettings(&plan)), differences(finaleSettings(old), finaleSettings(&plan))
	if games+finales == "" {
		return old, s.KeepGame(&plan.Contest.Settings)
	}
	submissions, err := s.Submissions("")
	if err != nil {
		return nil, err
	}
	if len(submissions) > 0 && !c.Change {
		return nil, badinput.Errorf("the arena in %s has submissions, and these flags differ from its settings:\n%s%s"+
			"Leave out the game and finale flags to go on as before, or add --change-settings", c.Dir, games, finales)
	}
	c.Log.Warn("the settings have changed", "changes", strings.Join(strings.Fields(games+finales), " "), "checking_again", games != "")
	return &plan, s.SetPlan(&plan, games != "")
}

// checkPlan finds now what would otherwise stop the finale at the deadline.
func checkPlan(plan *store.Plan) error {
	if kind := plan.Contest.Kind; kind != "" && kind != contest.RoundRobin && kind != contest.Swiss && kind != contest.Knockout {
		return fmt.Errorf("a finale's format is %s, %s or %s, not %q", contest.RoundRobin, contest.Swiss, contest.Knockout, kind)
	}
	if info := plan.Contest.Settings.Info; info != nil && info.Protocol == referee.Command {
		return fmt.Errorf("%s has protocol = %q, whose referee starts the bots itself, so an arena cannot confine them", plan.Contest.Settings.Game, info.Protocol)
	}
	if err := plan.Contest.Check(); err != nil {
		return err
	}
	_, err := judge.NewDealer(plan.Contest.Settings, plan.Seats())
	return err
}

// A setting is one part of a plan: shown is for messages, and exact for comparing.
type setting struct{ name, shown, exact string }

func settingOf[T any](name string, value T) setting {
	return setting{name, fmt.Sprint(value), fmt.Sprint(value)}
}

// gameSettings are the settings that a check's verdict depends on.
func gameSettings(p *store.Plan) []setting {
	s := p.Contest.Settings
	rules, maps := setting{name: "the rules"}, setting{name: "--map"}
	for _, v := range s.Variants {
		rules.shown, rules.exact = rules.shown+", "+v.Name, rules.exact+string(v.Rules)
	}
	for _, m := range s.Maps {
		maps.shown, maps.exact = maps.shown+", "+strings.TrimSpace(fmt.Sprintf("%s %.8s", m.Name, m.SHA256)), maps.exact+m.Generator+m.SHA256+" "
	}
	rules.shown, maps.shown = strings.TrimPrefix(rules.shown, ", "), strings.TrimPrefix(maps.shown, ", ")
	game := settingOf("--game", s.Game)
	if s.Info != nil {
		game.shown, game.exact = fmt.Sprintf("%s %.8s", s.Game, s.Info.SHA256), s.Info.SHA256
	}
	return []setting{
		game, rules, maps, settingOf("--players", p.Seats()), settingOf("--turn-ms", s.Limits.TurnMS),
		settingOf("--setup-ms", s.Limits.SetupMS), settingOf("--ponder", s.Limits.Ponder), settingOf("--memory", s.Limits.Memory),
		settingOf("--bank-ms", s.Limits.BankMS), settingOf("--increment-ms", s.Limits.IncrementMS), settingOf("--forfeit", s.Limits.Forfeit),
	}
}

func finaleSettings(p *store.Plan) []setting {
	seed := setting{name: "--seed", shown: "drawn"}
	if p.Seed != nil {
		seed.shown, seed.exact = "a secret", fmt.Sprint(*p.Seed)
	}
	count := func(name string, n int) setting {
		if n == 0 {
			return settingOf(name, "the default")
		}
		return settingOf(name, n)
	}
	return []setting{
		settingOf("--format", cmp.Or(p.Contest.Kind, contest.RoundRobin)), settingOf("--points", cmp.Or(p.Contest.Points, contest.PointsStandard)),
		count("--games", p.Contest.Games), count("--tables", p.Contest.Tables), seed,
		settingOf("--extra-pairs", *cmp.Or(p.Contest.ExtraPairs, new(0))),
	}
}

func differences(old, given []setting) (lines string) {
	for i, was := range old {
		if was.exact != given[i].exact {
			lines += fmt.Sprintf("  %s: was %s, now %s\n", was.name, was.shown, given[i].shown)
		}
	}
	return lines
}
