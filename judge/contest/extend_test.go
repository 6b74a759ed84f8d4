package contest

import (
	"context"
	"fmt"
	"os"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/gavel-judge/gavel/internal/testenv"
	"github.com/gavel-judge/gavel/judge/bot"
	"github.com/gavel-judge/gavel/judge/rating"
)

func fixtures(p *plan) (all []Fixture) {
	for index := range p.games {
		all = append(all, p.fixture(index))
	}
	return all
}

// tablesOf describes who meets in each round, in whatever order and seats.
func tablesOf(p *plan) (all []string) {
	for _, fx := range fixtures(p) {
		all = append(all, fmt.Sprint(fx.Round, fx.Seed, slices.Sorted(slices.Values(fx.Entrants))))
	}
	return slices.Sorted(slices.Values(all))
}

func TestAGrownPlanKeepsItsIndexesAndHasTheTablesOfANewOne(t *testing.T) {
	bots := field(9)
	testenv.Property(t, func(t *rapid.T) {
		s := Spec{Kind: rapid.SampledFrom([]Kind{RoundRobin, Gauntlet, Grade}).Draw(t, "kind"), Players: rapid.IntRange(2, 3).Draw(t, "seats")}
		if s.Games, s.Entrants = s.Players, bots[:3]; s.Kind == Grade {
			s.Needs = []float64{0.5, 0.5}
		}
		p := must(newPlan(&s))
		for range rapid.IntRange(1, 3).Draw(t, "additions") {
			a := Addition{Entrants: rapid.IntRange(0, 2).Draw(t, "late"), Games: s.Players * rapid.IntRange(0, 2).Draw(t, "rounds")}
			s.Entrants, s.Games, s.Additions = bots[:len(s.Entrants)+a.Entrants], s.Games+a.Games, append(s.Additions, a)
			before := fixtures(p)
			if p = must(newPlan(&s)); fmt.Sprint(before) != fmt.Sprint(fixtures(p)[:len(before)]) {
				t.Fatalf("%+v moved a game", a)
			}
		}
		var inOrder indexSet
		for position := range p.games {
			round, at := p.roundAt(position)
			index := p.index(round, at)
			if inOrder.has(index) || p.roundOf(index) != round || p.start(round)+at != position {
				t.Fatalf("position %d is game %d, at %d in round %d", position, index, at, round)
			}
			inOrder.add(index)
		}
		if s.Additions = nil; !slices.Equal(tablesOf(p), tablesOf(must(newPlan(&s)))) {
			t.Fatalf("it has other tables than a new contest: %v", tablesOf(p))
		}
	})
}

func TestALateEntrantInADesignPlaysAboutAsOftenAsTheOthers(t *testing.T) {
	s := Spec{Kind: RoundRobin, Players: 4, Games: 40, Entrants: field(21), Additions: []Addition{{Entrants: 1}}}
	p, games := must(newPlan(&s)), make([]int, 21)
	for _, fx := range fixtures(p) {
		if len(slices.Compact(slices.Sorted(slices.Values(fx.Entrants)))) != 4 {
			t.Fatalf("game %d seats %v", fx.Index, fx.Entrants)
		}
		for _, e := range fx.Entrants {
			games[e]++
		}
	}
	if !p.uneven || 5*slices.Min(games) < 4*slices.Max(games) || slices.Min(games[:20]) != slices.Max(games[:20]) {
		t.Errorf("they play %v games; ranked by the mean: %v", games, p.uneven)
	}
}

func TestALateEntrantCostsOnlyItsOwnGames(t *testing.T) {
	bots := field(4)
	f := played(t, Spec{Entrants: bots[:3], Games: 2})
	before := files(f)
	for _, g := range []Growth{{Entrants: bots[3:]}, {Games: 3}} {
		f = must(f.Extend(g))
		if a := must(f.Audit(t.Context())); !a.Unfinished || len(a.Altered) > 0 {
			t.Errorf("before its games the audit finds %+v", a)
		}
		check(t, f.Run(t.Context(), Options{Jobs: 2, Even: true}))
	}
	after := files(f)
	for name, content := range before {
		if after[name] != content {
			t.Errorf("%s has changed", name)
		}
	}
	a, s := wantAuditOK(t, f), must(f.Standings())
	if a.Verified != 24 || len(a.Late) != 1 || a.Late[0].Name != "e3" || s.Rounds != 2 || f.Spec.Format != laterFormat {
		t.Errorf("the audit is %+v, after %d rounds in format %d", a, s.Rounds, f.Spec.Format)
	}
	if slices.ContainsFunc(s.Rows, func(r Row) bool { return r.Games != 12 }) {
		t.Errorf("the rows are %+v", s.Rows)
	}
	check(t, os.Remove(f.ReplayPath(7)))
	if a, s := must(f.Audit(t.Context())), must(f.Standings()); !slices.Equal(a.Missing, [][2]int{{7, 7}}) || s.Rounds != 0 {
		t.Errorf("without a late game, %d rounds are whole and the audit finds %+v", s.Rounds, a)
	}
}

func TestASwissTakesMoreRounds(t *testing.T) {
	f := must(played(t, Spec{Kind: Swiss, Entrants: field(5), Games: 2}).Extend(Growth{Games: 6}))
	check(t, f.Run(t.Context(), Options{Jobs: 2}))
	whole := played(t, Spec{Kind: Swiss, Entrants: field(5), Games: 6})
	if wantAuditOK(t, f); fmt.Sprint(fixtures(f.plan)) != fmt.Sprint(fixtures(whole.plan)) || f.Spec.Format != Format {
		t.Errorf("in format %d it played %v", f.Spec.Format, fixtures(f.plan))
	}
}

func TestWhatCannotGrowSaysWhy(t *testing.T) {
	late := []bot.Bot{field(5)[4]}
	decided := create(t, Spec{Kind: Match, Entrants: field(2), Games: 200, SPRT: &rating.SPRT{Elo0: 0, Elo1: 200, Alpha: 0.2, Beta: 0.2}})
	check(t, decided.Run(t.Context(), Options{Remote: &fakeQueue{room: 1, play: func(_ context.Context, fx Fixture) ([]int64, error) {
		return []int64{int64(fx.Entrants[0] + fx.Index), int64(fx.Entrants[1] + fx.Index)}, nil
	}}}))
	for words, c := range map[string]struct {
		f *Folder
		g Growth
	}{
		"a swiss cannot take a late": {create(t, Spec{Kind: Swiss, Entrants: field(4)}), Growth{Entrants: late}},
		"compares its two bots":      {create(t, Spec{Kind: Match, Entrants: field(2)}), Growth{Entrants: late}},
		"cannot be less than the 8":  {create(t, Spec{Entrants: field(2), Games: 8}), Growth{Games: 4}},
		"two entrants are called":    {create(t, Spec{Entrants: field(5)}), Growth{Entrants: late}},
		"the test ended this match":  {decided, Growth{Games: 400}},
	} {
		before := string(must(os.ReadFile(c.f.path(specFile))))
		_, err := c.f.Extend(c.g)
		if wantError(t, err, words); string(must(os.ReadFile(c.f.path(specFile)))) != before {
			t.Errorf("%s: the plan has changed", words)
		}
	}
}
