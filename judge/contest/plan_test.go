package contest

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/gavel-judge/gavel/internal/paths"
	"github.com/gavel-judge/gavel/internal/testenv"
	"github.com/gavel-judge/gavel/judge"
	"github.com/gavel-judge/gavel/judge/rating"
)

func TestEveryEntrantHasEverySeatEquallyOftenInEveryRound(t *testing.T) {
	bots, settings := field(13), small()
	testenv.Property(t, func(t *rapid.T) {
		spec := Spec{Kind: rapid.SampledFrom([]Kind{RoundRobin, Gauntlet}).Draw(t, "kind"), Settings: settings}
		spec.Players, spec.Seed = rapid.IntRange(2, 5).Draw(t, "seats"), rapid.Int64Range(0, 99).Draw(t, "seed")
		spec.Entrants = bots[:rapid.IntRange(spec.Players, len(bots)).Draw(t, "entrants")]
		if spec.Players > 3 {
			spec.Tables = rapid.IntRange(1, 10).Draw(t, "tables")
		}
		f := must(newFolder("", spec))
		round := rapid.IntRange(0, f.plan.rounds-1).Draw(t, "round")
		seats := grid[int](len(spec.Entrants))
		for at := range f.RoundSize() {
			fx := f.Fixture(round*f.RoundSize() + at)
			if fx.Round != round || fx.Seed != judge.DeriveSeed(spec.Seed, "round", round) || spec.Kind == Gauntlet && !slices.Contains(fx.Entrants, 0) {
				t.Fatalf("the fixture is %+v", fx)
			}
			for seat, e := range fx.Entrants {
				seats[e][seat]++
			}
		}
		for e, counts := range seats {
			want := seats[1][0]
			if e == 0 && spec.Kind == Gauntlet {
				want = f.RoundSize() / spec.Players
			}
			if counts = counts[:spec.Players]; slices.Min(counts) != want || slices.Max(counts) != want || want == 0 {
				t.Fatalf("entrant %d has the seats %v times, not %d", e, counts, want)
			}
		}
	})
}

func TestNumberOfGames(t *testing.T) {
	twelve := small(slices.Repeat([]string{"grid"}, 12)...)
	varied := small()
	varied.Variants = slices.Repeat(varied.Variants, 8)
	for name, c := range map[string]struct {
		spec  Spec
		games int
	}{
		"three":            {Spec{Entrants: field(3)}, 60},
		"two hundred":      {Spec{Entrants: field(200)}, 398_000},
		"rounded up":       {Spec{Entrants: field(3), Players: 3}, 21},
		"every map":        {Spec{Kind: Match, Entrants: field(2), Settings: twelve}, 24},
		"every variant":    {Spec{Kind: Match, Entrants: field(2), Settings: varied}, 32},
		"with a field":     {Spec{Kind: Match, Entrants: field(3), Players: 4, Settings: twelve}, 96},
		"gauntlet":         {Spec{Kind: Gauntlet, Entrants: field(5)}, 80},
		"swiss, odd field": {Spec{Kind: Swiss, Entrants: field(61), Games: 32}, 976},
	} {
		if c.spec.Settings.Game == "" {
			c.spec.Settings = small()
		}
		if f := must(newFolder("", c.spec)); f.Planned() != c.games || f.Coverage() != "" {
			t.Errorf("%s: %s; %s", name, f.Summary(), f.Coverage())
		}
	}
	short := must(newFolder("", Spec{Kind: Match, Entrants: field(2), Settings: twelve, Games: 9}))
	if got := short.Coverage(); got != "--games 10 plays only 5 of the 12 maps; --games 24 plays them all" {
		t.Errorf("the warning is %q", got)
	}
}

func TestSidesTakeTurnsInTheSameSeatOfTheSameGame(t *testing.T) {
	f := must(newFolder("", Spec{Kind: Match, Entrants: field(4), Players: 4, Settings: small()}))
	for index := 0; index < f.Planned(); index += 2 {
		a, b, seat := f.Fixture(index), f.Fixture(index+1), index/2%4
		if a.Entrants[seat] != 0 || b.Entrants[seat] != 1 || a.Seed != b.Seed {
			t.Fatalf("the pair is %+v and %+v", a, b)
		}
		if b.Entrants[seat] = 0; !slices.Equal(a.Entrants, b.Entrants) || slices.Contains(a.Entrants, 1) || !slices.Contains(a.Entrants, 3) {
			t.Fatalf("the fields are %v and %v", a.Entrants, b.Entrants)
		}
	}
}

func TestBadSpecsAreRefusedAndLeaveNothing(t *testing.T) {
	for words, spec := range map[string]Spec{
		"at least 2 entrants":        {Entrants: field(1)},
		"limit of 1,000":             {Entrants: field(1001)},
		"limit of 10,000,000":        {Entrants: field(200), Games: 2000},
		"limit of 64":                {Entrants: field(70), Players: 65},
		"needs at least as many":     {Entrants: field(2), Players: 3},
		"needs --field":              {Entrants: field(2), Players: 3, Kind: Match},
		"needs --players 3":          {Entrants: field(4), Kind: Match},
		"no format called":           {Entrants: field(2), Kind: "cup"},
		"standard or icfp":           {Entrants: field(2), Points: "fifa"},
		"two entrants are called":    {Entrants: slices.Repeat(field(1), 2)},
		"only a match":               {Entrants: field(2), SPRT: &rating.SPRT{}},
		"--tables is for":            {Entrants: field(9), Tables: 3},
		"more tokens than its 16 ve": {Entrants: field(9), Players: 9},
	} {
		dir := t.TempDir() + "/c"
		spec.Settings = small()
		if _, err := Create(dir, spec); err == nil || !strings.Contains(err.Error(), words) || paths.Exists(dir) {
			t.Errorf("want %q, got %v", words, err)
		}
	}
}
