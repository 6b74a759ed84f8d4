package contest

import (
	"context"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/gavel-judge/gavel/judge/referee"
)

// faked plays a contest whose scores come from play.
func faked(t *testing.T, f *Folder, play func(Fixture) []int64) *Standings {
	t.Helper()
	q := &fakeQueue{room: 5, play: func(_ context.Context, fx Fixture) ([]int64, error) { return play(fx), nil }}
	var final *Standings
	check(t, f.Run(t.Context(), Options{Remote: q, Finished: func(s *Standings) { final = s }}))
	if diff := cmp.Diff(final, must(must(Open(f.Dir)).Standings())); diff != "" {
		t.Fatalf("the run's standings are not the folder's:\n%s", diff)
	}
	return final
}

func betterSeedWins(fx Fixture) (scores []int64) {
	for _, e := range fx.Entrants {
		scores = append(scores, int64(1000-e))
	}
	return scores
}

func pairings(r BracketRound) string {
	var ties []string
	for _, t := range r.Ties {
		ties = append(ties, fmt.Sprintf("%d-%d", t.Sides[0].Seed, t.Sides[1].Seed))
	}
	return r.Name + ": " + strings.Join(ties, " ")
}

func TestAKnockoutOfThirteen(t *testing.T) {
	f := create(t, Spec{Kind: Knockout, Games: 4, Entrants: field(13)})
	s := faked(t, f, betterSeedWins)
	var rounds, ranks []string
	for _, r := range s.Bracket.Rounds {
		rounds = append(rounds, pairings(r))
	}
	for _, r := range s.Rows {
		ranks = append(ranks, fmt.Sprint(r.Rank, " ", r.Name, " ", r.Reached))
	}
	want := []string{
		"round of 16: 1-0 8-9 4-13 5-12 2-0 7-10 3-0 6-11", "quarter-final: 1-8 4-5 2-7 3-6", "semi-final: 1-4 2-3", "final: 1-2",
		"1 e0 winner", "2 e1 final", "3 e2 semi-final", "3 e3 semi-final", "5 e4 quarter-final", "5 e5 quarter-final", "5 e6 quarter-final", "5 e7 quarter-final",
		"9 e8 round of 16", "9 e9 round of 16", "9 e10 round of 16", "9 e11 round of 16", "9 e12 round of 16",
	}
	if diff := cmp.Diff(want, append(rounds, ranks...)); diff != "" {
		t.Error(diff)
	}
	if s.Games != 48 || s.Planned != 48 || len(files(f)) != 48 || f.Spec.Format != laterFormat {
		t.Errorf("%d of %d games in %d files, format %d", s.Games, s.Planned, len(files(f)), f.Spec.Format)
	}
	// Each game has a twin: the same deal, with the seats swapped.
	seen := map[string]bool{}
	check(t, f.Outcomes(func(o Outcome) error { seen[fmt.Sprint(o.Seed, o.Entrants[0], o.Entrants[1])] = true; return nil }))
	check(t, f.Outcomes(func(o Outcome) error {
		if !seen[fmt.Sprint(o.Seed, o.Entrants[1], o.Entrants[0])] {
			t.Errorf("game %d has no twin", o.Index)
		}
		return nil
	}))
}

func TestEveryDrawGivesItsByesToTheBest(t *testing.T) {
	for n := 2; n <= maxEntrants; n++ {
		draw := drawOf(n)
		seen := map[int]bool{}
		for tie := range slices.Chunk(draw, 2) {
			seen[tie[0]], seen[tie[1]] = true, true
			if hasBye := tie[1] == nobody; tie[0] == nobody || hasBye != (tie[0] < len(draw)-n) {
				t.Fatalf("with %d entrants, a tie is %v", n, tie)
			}
		}
		if delete(seen, nobody); len(seen) != n {
			t.Fatalf("a draw of %d has %d", n, len(seen))
		}
	}
}

func TestALevelTie(t *testing.T) {
	// The first seat wins, and e1 by more than e0.
	bySeat := func(fx Fixture) []int64 { return []int64{int64(1 + fx.Entrants[0]), 0} }
	for name, c := range map[string]struct {
		extra *int
		play  func(Fixture) []int64
		want  string
	}{
		"an extra pair decides": {nil, func(fx Fixture) []int64 {
			if fx.Round == 2 {
				return must(byPosition(t.Context(), fx))
			}
			return []int64{1, 0}
		}, "e1 in 6: 2 extra pairs"},
		"then score":       {nil, bySeat, "e1 in 8: 3 extra pairs, then won on score, 8 to 4"},
		"then seed":        {new(1), func(Fixture) []int64 { return []int64{1, 1} }, "e0 in 4: 1 extra pair, then won on seeding"},
		"no pair to spare": {new(0), bySeat, "e1 in 2: won on score, 2 to 1"},
	} {
		s := faked(t, create(t, Spec{Kind: Knockout, Games: 2, ExtraPairs: c.extra, Entrants: field(2)}), c.play)
		if got := fmt.Sprintf("%s in %d: %s", s.Bracket.Winner, s.Games, s.Bracket.Rounds[0].Ties[0].Remark()); got != c.want || s.Planned != s.Games {
			t.Errorf("%s: %q of %d planned, want %q", name, got, s.Planned, c.want)
		}
	}
}

func TestOnlyLevelTiesPlayOn(t *testing.T) {
	s := faked(t, create(t, Spec{Kind: Knockout, Games: 2, Entrants: field(4)}), func(fx Fixture) []int64 {
		if slices.Contains(fx.Entrants, 3) {
			return []int64{0, 0}
		}
		return betterSeedWins(fx)
	})
	if ties := s.Bracket.Rounds[0].Ties; ties[0].Games != 8 || ties[1].Games != 2 || s.Games != 12 {
		t.Errorf("%d games, with %+v", s.Games, ties)
	}
}

func TestATieAtAnyNumberOfSeats(t *testing.T) {
	for seats, want := range map[int]string{1: "[0] [1] e1 0 1", 3: "[0 1 0] [1 0 1] e1 0 4", 4: "[0 1 0 1] [1 0 1 0] e1 0 8"} {
		spec := &Spec{Kind: Knockout, Players: seats, Games: 2, ExtraPairs: new(0), Entrants: field(2)}
		spec.Settings.Info = &referee.Info{Best: referee.High}
		p := must(newPlan(spec))
		sum, got := newTally(spec, p), ""
		p.knockout.seat(0, sum)
		for index := range 2 {
			fx := p.fixture(index)
			sum.add(Outcome{fx, resultOf(fx, must(byPosition(t.Context(), fx))...)})
			got += fmt.Sprint(fx.Entrants, " ")
		}
		final := sum.standings().Bracket.Rounds[0].Ties[0]
		if got += fmt.Sprint(final.Winner, " ", final.Sides[0].Points, final.Sides[1].Points); got != want {
			t.Errorf("%d seats: %q, want %q", seats, got, want)
		}
	}
}

func TestAKnockoutResumesAndPassesTheAudit(t *testing.T) {
	f := played(t, Spec{Kind: Knockout, Games: 2, Entrants: field(5)})
	whole, before := must(f.Standings()), files(f)
	if a := wantAuditOK(t, f); a.Verified != whole.Games || a.Planned != whole.Games {
		t.Fatalf("the audit has %d of %d games, and %d were played", a.Verified, a.Planned, whole.Games)
	}
	check(t, os.Remove(f.ReplayPath(1)))
	f = must(Open(f.Dir))
	if a := must(f.Audit(t.Context())); a.OK || !slices.Equal(a.Missing, [][2]int{{1, 1}}) {
		t.Errorf("without game 1 the audit finds %+v", a)
	}
	check(t, f.Run(t.Context(), Options{Jobs: 2}))
	if diff := cmp.Diff(whole, must(f.Standings())); diff != "" {
		t.Error(diff)
	}
	before["1.jsonl"] = files(f)["1.jsonl"]
	if !maps.Equal(before, files(f)) {
		t.Error("other games than 1 were played again")
	}
	edit(t, f.path(standingsFile), `"by": "bye"`, `"by": "seed"`)
	if a := must(f.Audit(t.Context())); len(a.Altered) != 1 || !strings.Contains(a.Altered[0].Problem, "bracket") {
		t.Errorf("with another bracket the audit finds %+v", a)
	}
}

func TestExtraPairsThatAreNoLongerNeededAreSetAside(t *testing.T) {
	f := create(t, Spec{Kind: Knockout, Games: 2, Entrants: field(2)})
	faked(t, f, func(Fixture) []int64 { return []int64{0, 0} })
	check(t, os.Remove(f.ReplayPath(0)))
	f = must(Open(f.Dir))
	if s := faked(t, f, betterSeedWins); s.Games != 2 || len(files(f)) != 2 || len(must(os.ReadDir(f.path(supersededDir)))) != 6 {
		t.Errorf("%d games count, of %d", s.Games, len(files(f)))
	}
}

func TestAKnockoutCannotGrow(t *testing.T) {
	f := create(t, Spec{Kind: Knockout, Games: 2, Entrants: field(3)})
	_, err := f.Extend(Growth{Games: 4})
	wantError(t, err, "ties cannot be made longer")
	_, err = f.Extend(Growth{Entrants: field(4)[3:]})
	wantError(t, err, "earlier results decide who meets")
}

func TestTheSampleKnockoutOpensAndVerifies(t *testing.T) {
	f := must(Open("../../testdata/knockout-2"))
	a, s := wantAuditOK(t, f), must(f.Standings())
	if a.Verified != 6 || s.Bracket.Winner != "a" {
		t.Errorf("%s wins after %d games", s.Bracket.Winner, a.Verified)
	}
}
