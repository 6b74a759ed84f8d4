package contest

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/gavel-judge/gavel/examples"
	"github.com/gavel-judge/gavel/internal/badinput"
	"github.com/gavel-judge/gavel/internal/text"
	"github.com/gavel-judge/gavel/judge/bot"
	"github.com/gavel-judge/gavel/judge/contest/internal/spsa"
)

// The limits on a tune.
const (
	maxParams    = 100
	maxTuneGames = 1_000_000
	// A parameter's bounds are within ±maxValue, and at least minWidth apart.
	maxValue = 1e15
	minWidth = 1e-12
)

const defaultTuneGames = 1000

// A Tuning says what a tune varies. The tune's first two entrants are the same
// bot, whose Flags hold {name} for each parameter. Zero values mean the defaults,
// which Create fills in.
type Tuning struct {
	// Command is the bot as it was typed, for people.
	Command string  `json:"command"`
	Params  []Param `json:"params"`
	// Window is how many games may be under way at once. A round is played with the
	// values that the rounds before its window gave, whatever has finished since, so
	// that the jobs and workers make no difference.
	Window int `json:"window"`
	// MatchGames is the length of the closing match.
	MatchGames int `json:"match_games"`
}

// A Param is a number to tune.
type Param struct {
	Name  string  `json:"name"`
	Min   float64 `json:"min"`
	Max   float64 `json:"max"`
	Start float64 `json:"start"`
	Whole bool    `json:"integer"`
	// Step is how far from the value the last games try it, to either side. Each
	// game that one side then leads by moves the value by Rate times Step.
	Step float64 `json:"step"`
	Rate float64 `json:"rate"`
}

// placeholder finds a {name}, and a $ before it, which makes it the shell's.
var placeholder = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\$?\{[A-Za-z_][\w.-]*\}`) })

// Placeholders returns the name in each {name} of s.
func Placeholders(s string) (names []string) {
	for _, found := range placeholder().FindAllString(s, -1) {
		if found[0] != '$' {
			names = append(names, found[1:len(found)-1])
		}
	}
	return names
}

// fill puts a value for each parameter in the place of its {name}.
func (t *Tuning) fill(s string, values []float64) string {
	return placeholder().ReplaceAllStringFunc(s, func(found string) string {
		if at := slices.IndexFunc(t.Params, func(p Param) bool { return found == "{"+p.Name+"}" }); at >= 0 {
			return strconv.FormatFloat(values[at], 'f', -1, 64)
		}
		return found
	})
}

// with returns the bot that plays with these values.
func (t *Tuning) with(b bot.Bot, values []float64) bot.Bot {
	b.Flags = slices.Clone(b.Flags)
	for i, flag := range b.Flags {
		b.Flags[i] = t.fill(flag, values)
	}
	return b
}

func (t *Tuning) byName(values []float64) map[string]float64 {
	named := map[string]float64{}
	for i, value := range values {
		named[t.Params[i].Name] = value
	}
	return named
}

// completeTuning checks a tune, and fills in its defaults.
func (s *Spec) completeTuning() error {
	t, round := *s.Tuning, s.perTable()
	t.Params, s.Tuning = slices.Clone(t.Params), &t
	switch {
	case s.Games > maxTuneGames:
		return badinput.Flagf("games", "must be from 1 to the limit of %s in a tune, not %d", text.Number(maxTuneGames), s.Games)
	case t.Window < 0 || t.Window > maxTuneGames:
		return badinput.Flagf("window", "must be from 1 to the limit of %s, not %d", text.Number(maxTuneGames), t.Window)
	case t.MatchGames < 0 || t.MatchGames > maxTuneGames:
		return badinput.Flagf("match-games", "must be from 1 to the limit of %s, not %d", text.Number(maxTuneGames), t.MatchGames)
	case len(t.Params) == 0 || len(t.Params) > maxParams:
		return badinput.Flagf("param", "must be given from 1 to the limit of %d times, as in --param x=0..1", maxParams)
	case len(s.Additions) > 0:
		return errors.New("a tune cannot be extended, since its steps shrink towards its last game: start another from its values, as in --param x=0..1,start=0.7")
	}
	t.Window = roundUp(cmp.Or(t.Window, min(max(s.Games/32, 4), 512)), round)
	t.MatchGames = roundUp(cmp.Or(t.MatchGames, max(s.Games/4, defaultGames)), round)
	problems := []error{t.checkNames(s.Entrants[0].Flags)}
	for i := range t.Params {
		if err := t.Params[i].complete(s.Games/2, min(t.Window, s.Games)/2); err != nil {
			problems = append(problems, badinput.Flagf("param", "%s: %w", text.Clip(t.Params[i].Name, 40), err))
		}
	}
	return errors.Join(problems...)
}

func (t *Tuning) checkNames(flags []string) error {
	var problems []error
	used, given := Placeholders(strings.Join(flags, " ")), map[string]bool{}
	for _, p := range t.Params {
		if name := text.Clip(p.Name, 40); given[p.Name] {
			problems = append(problems, badinput.Flagf("param", "%s is given twice", name))
		} else if !slices.Contains(used, p.Name) {
			problems = append(problems, badinput.Flagf("param", "%s is never used: write {%[1]s} in the command, where its value belongs", name))
		}
		given[p.Name] = true
	}
	for _, name := range used {
		if !given[name] {
			problems = append(problems, fmt.Errorf("the command has {%s}, which has no range: add --param %[1]s=MIN..MAX", text.Clip(name, 40)))
		}
		given[name] = true
	}
	return errors.Join(problems...)
}

// complete is written so that a NaN fails each check.
func (p *Param) complete(pairs, lag int) error {
	width := p.Max - p.Min
	switch isWhole := func(x float64) bool { return x == math.Trunc(x) }; {
	case !(math.Abs(p.Min) <= maxValue && math.Abs(p.Max) <= maxValue):
		return fmt.Errorf("its bounds must be numbers within the limit of ±%g", maxValue)
	case width <= 0:
		return fmt.Errorf("the range %g..%g is empty: give a lower bound, and then a higher", p.Min, p.Max)
	case width < minWidth:
		return fmt.Errorf("its range is narrower than the limit of %g: scale it in the bot", minWidth)
	case !(p.Start >= p.Min && p.Start <= p.Max):
		return fmt.Errorf("start=%g is outside its range, %g..%g", p.Start, p.Min, p.Max)
	case p.Whole && !(isWhole(p.Min) && isWhole(p.Max) && isWhole(p.Start)):
		return errors.New("it is an integer, so its bounds and start must be whole numbers")
	case !(p.Step >= 0 && p.Step <= width):
		return fmt.Errorf("step=%g must be above 0, and no more than the range is wide", p.Step)
	case !(p.Rate >= 0 && p.Rate <= 10):
		return fmt.Errorf("rate=%g must be above 0, and at most 10", p.Rate)
	}
	if p.Step == 0 {
		if p.Step = spsa.UsualStep(width, pairs); p.Whole {
			p.Step = max(p.Step, 0.5)
		}
	}
	p.Rate = cmp.Or(p.Rate, spsa.UsualRate(pairs, lag))
	return nil
}

// checkTunedFlags refuses values that a bundled bot would. Of others, only games can tell.
func (s *Spec) checkTunedFlags() error {
	if s.Tuning == nil || s.Entrants[0].Kind != bot.Bundled {
		return nil
	}
	for _, try := range []struct {
		share float64
		cure  string
	}{{0, ""}, {1, ""}, {0.377, "; if it takes only whole numbers, say so as in --param x=1..3,int"}} {
		var values []float64
		for _, a := range s.search().Axes {
			values = append(values, a.Round(a.Min+try.share*(a.Max-a.Min)))
		}
		b := s.Tuning.with(s.Entrants[0], values)
		if err := examples.Check(s.Settings.Game, b.Args[0], slices.Concat(b.Args[1:], b.Flags)); err != nil {
			return fmt.Errorf("bot %s: %w%s", text.Shell(s.Tuning.fill(s.Tuning.Command, values)), err, try.cure)
		}
	}
	return nil
}
