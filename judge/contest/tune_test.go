package contest

import (
	"context"
	"errors"
	"io"
	"maps"
	"math"
	"math/rand/v2"
	"os"
	"reflect"
	"slices"
	"strconv"
	"sync/atomic"
	"testing"

	"github.com/gavel-judge/gavel/judge"
	"github.com/gavel-judge/gavel/judge/bot"
	"github.com/gavel-judge/gavel/judge/replay"
)

// A hill is a Remote on which a bot is the stronger the nearer its flags are to
// the optimum. Chance plays a part too, by the game's seed.
type hill struct {
	fakeQueue
	optimum, widths []float64
	// left is how many games it plays before it fails.
	left atomic.Int64
}

var errWornOut = errors.New("worn out")

func newHill(room int, optimum, widths []float64) *hill {
	h := &hill{optimum: optimum, widths: widths}
	h.setRoom(room)
	h.left.Store(math.MaxInt64)
	return h
}

func (h *hill) Open(context.Context, *Folder, int) (Queue, error) { return h, nil }

func (h *hill) Play(ctx context.Context, fx Fixture, g *judge.Game, out io.Writer) (*replay.Result, error) {
	if h.left.Add(-1) < 0 {
		return nil, errWornOut
	}
	dice := rand.New(rand.NewPCG(uint64(fx.Seed), uint64(fx.Index)))
	var scores []int64
	for _, b := range g.Bots {
		strength := 0.05 * dice.NormFloat64()
		for i, flag := range b.Flags {
			strength -= math.Pow((must(strconv.ParseFloat(flag, 64))-h.optimum[i])/h.widths[i], 2)
		}
		scores = append(scores, int64(1e6*strength))
	}
	once := fakeQueue{play: func(context.Context, Fixture) ([]int64, error) { return scores, nil }}
	return once.Play(ctx, fx, g, out)
}

func tuneSpec(games int, params ...Param) Spec {
	entrants := field(2)
	for _, p := range params {
		entrants[0].Flags = append(entrants[0].Flags, "{"+p.Name+"}")
	}
	// A bundled bot's flags would be checked.
	entrants[0].Kind, entrants[0].Path, entrants[0].Args = bot.Command, "/bin/sh", nil
	entrants[0].SHA256 = must(entrants[0].Hash())
	entrants[1] = entrants[0]
	entrants[1].Name = "e1"
	return Spec{Kind: Tune, Seed: 1, Games: games, Settings: small("grid:rows=2,cols=2"), Entrants: entrants, Tuning: &Tuning{Params: params, MatchGames: 60}}
}

var (
	discount = Param{Name: "d", Min: 0.5, Max: 1, Start: 0.75}
	width    = Param{Name: "w", Min: 2, Max: 24, Start: 13, Whole: true}
	bias     = Param{Name: "b", Min: -100, Max: 100, Start: 90}
)

func TestATuneOfAThousandGamesLandsWithinATenthOfTheRange(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		params  []Param
		optimum []float64
		players int
	}{
		"one":           {[]Param{discount}, []float64{0.93}, 2},
		"several":       {[]Param{discount, width, bias}, []float64{0.6, 19, -40}, 2},
		"among a field": {[]Param{width}, []float64{5}, 3},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			spec := tuneSpec(1000, c.params...)
			if spec.Players = c.players; c.players > 2 {
				spec.Settings, spec.Entrants = small(), append(spec.Entrants, field(3)[2])
			}
			var widths []float64
			for _, p := range c.params {
				widths = append(widths, p.Max-p.Min)
			}
			f, o := create(t, spec), Options{Remote: newHill(8, c.optimum, widths)}
			check(t, f.Run(t.Context(), o))
			if tuned := must(f.Tuned()); tuned.Gain || tuned.Match != nil {
				t.Error("it claims a gain before the closing match")
			}
			match := must(f.Closing())
			check(t, match.Run(t.Context(), o))
			tuned := must(must(Open(f.Dir)).Tuned())
			for i, p := range c.params {
				if math.Abs(tuned.Params[p.Name]-c.optimum[i]) > widths[i]/10 {
					t.Errorf("%s is %v, and the optimum is %v", p.Name, tuned.Params[p.Name], c.optimum[i])
				}
			}
			if !tuned.Gain {
				t.Errorf("no gain is shown: %s", tuned.Match.Verdict)
			}
			for index := range f.Planned() {
				if f.Fixture(index).Seed == match.Fixture(0).Seed {
					t.Fatalf("the closing match plays the seed of game %d", index)
				}
			}
		})
	}
}

func TestATuneThatBeginsAtTheOptimumClaimsNoGain(t *testing.T) {
	t.Parallel()
	f, o := create(t, tuneSpec(40, discount)), Options{Remote: newHill(2, []float64{0.75}, []float64{0.5})}
	check(t, f.Run(t.Context(), o))
	check(t, must(f.Closing()).Run(t.Context(), o))
	if tuned := must(f.Tuned()); tuned.Gain || tuned.Match.Games != 60 {
		t.Errorf("it claims %v: %s", tuned.Gain, tuned.Match.Verdict)
	}
}

func TestATuneIsTheSameWhateverItsJobsAndStops(t *testing.T) {
	t.Parallel()
	spec := tuneSpec(120, discount, width)
	spec.Tuning.Window = 12
	remote := func(room int) *hill { return newHill(room, []float64{0.9, 5}, []float64{0.5, 22}) }
	steady := create(t, spec)
	check(t, steady.Run(t.Context(), Options{Remote: remote(1)}))
	broken := create(t, spec)
	for err := errWornOut; err != nil; {
		h := remote(50)
		h.left.Store(17)
		if err = must(Open(broken.Dir)).Run(t.Context(), Options{Remote: h}); !errors.Is(err, errWornOut) {
			check(t, err)
		}
	}
	if got, want := must(broken.Tuned()), must(steady.Tuned()); !reflect.DeepEqual(got, want) {
		t.Errorf("it found %v, and without stops %v", got.Params, want.Params)
	}
}

func TestALostGameOfATuneCostsOnlyTheGamesThatItsNewResultChanges(t *testing.T) {
	t.Parallel()
	f, toHigh := create(t, tuneSpec(40, discount)), Options{Remote: newHill(4, []float64{5}, []float64{0.5})}
	check(t, f.Run(t.Context(), toHigh))
	check(t, must(f.Closing()).Run(t.Context(), toHigh))
	resume := func(o Options) map[string]string {
		check(t, os.Remove(f.ReplayPath(0)))
		f = must(Open(f.Dir))
		if must(f.Closing()) != nil || must(f.Tuned()).Match != nil {
			t.Fatal("an unfinished tune has a closing match")
		}
		check(t, f.Run(t.Context(), o))
		all := files(f)
		delete(all, "0.jsonl")
		return all
	}
	before := files(f)
	delete(before, "0.jsonl")
	if !maps.Equal(resume(toHigh), before) || !must(f.Tuned()).Gain {
		t.Error("the same result changed other games, or lost the closing match")
	}
	after := resume(Options{Remote: newHill(4, []float64{-5}, []float64{0.5})})
	if after["3.jsonl"] != before["3.jsonl"] || after["4.jsonl"] == before["4.jsonl"] {
		t.Error("another result must change the games past its window, and no others")
	}
	check(t, f.Outcomes(func(o Outcome) error {
		return compareHeaders(must(f.readWhole(o)).Header, must(f.Game(o.Fixture)).Header())
	}))
	if must(f.Tuned()).Match != nil || must(must(f.Closing()).Report()).Games != 0 {
		t.Error("the closing match of the old values still counts")
	}
	if aside := must(os.ReadDir(f.path(supersededDir))); !slices.ContainsFunc(aside, os.DirEntry.IsDir) {
		t.Error("the old closing match is not kept")
	}
}
