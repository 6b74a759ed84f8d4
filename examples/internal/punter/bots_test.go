package punter

import (
	"bufio"
	"flag"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	json "github.com/goccy/go-json"
	"pgregory.net/rapid"

	"github.com/gavel-judge/gavel/examples/internal/catalog"
	"github.com/gavel-judge/gavel/internal/testenv"
	"github.com/gavel-judge/gavel/judge/game"
	rules "github.com/gavel-judge/gavel/judge/game/punter"
	"github.com/gavel-judge/gavel/maps"
)

// A seated is a bot served in this process, over the wire protocol.
type seated struct {
	in      *io.PipeWriter
	out     *bufio.Reader
	stopped chan struct{}
	told    int
}

func parse(spec string) (catalog.Serve, error) {
	words := strings.Fields(spec)
	flags := flag.NewFlagSet(words[0], flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	serve := Bots[slices.IndexFunc(Bots, func(b catalog.Bot) bool { return b.Name == words[0] })].Flags(flags)
	return serve, flags.Parse(words[1:])
}

func sit(t rapid.TB, spec string) *seated {
	serve, err := parse(spec)
	if err != nil {
		t.Fatal(err)
	}
	in, toBot := io.Pipe()
	fromBot, out := io.Pipe()
	s := &seated{in: toBot, out: bufio.NewReader(fromBot), stopped: make(chan struct{})}
	go func() {
		err := serve(in, out)
		in.Close()
		out.CloseWithError(err)
		close(s.stopped)
	}()
	return s
}

func (s *seated) ask(t rapid.TB, format string, args ...any) []byte {
	fmt.Fprintf(s.in, format+"\n", args...)
	answer, err := s.out.ReadBytes('\n')
	if err != nil {
		t.Fatal(err)
	}
	return answer
}

func (s *seated) leave() {
	s.in.Close()
	<-s.stopped
}

// A trial is one game, in which every answer must be legal.
type trial struct {
	m          maps.Map
	extensions string
	bots       []string
	hurried    bool // it gives turns no time
	restartAt  int  // a turn before which its bot is started again

	bound          [][]byte
	answers, moves []string
	scores         []int64
}

func (g trial) play(t rapid.TB) trial {
	variants, _ := rules.Game{}.Variants(map[string]string{"extensions": g.extensions})
	state, err := rules.Game{}.Board(g.m).Start(variants[0].Rules, len(g.bots))
	if err != nil {
		t.Fatal(err)
	}
	const setup = `{"type":"setup","seat":%d,"players":%d,"seed":%[1]d,"time_ms":600000,"rules":%[3]s,"map":%s%s}`
	var seats []*seated
	defer func() {
		for _, s := range seats {
			s.leave()
		}
	}()
	for seat, spec := range g.bots {
		seats = append(seats, sit(t, spec))
		d := state.Declare(seat, seats[seat].ask(t, setup, seat, len(g.bots), variants[0].Rules, g.m.JSON(), ""))
		if g.bound = append(g.bound, d.Bound); d.Dropped != nil {
			t.Fatalf("%s: %q", spec, d.Dropped)
		}
	}
	limit := 10 * time.Minute
	if g.hurried {
		limit = 0
	}
	for seat, ok := state.Next(); ok; seat, ok = state.Next() {
		if g.restartAt > 0 && g.restartAt == len(g.moves) {
			seats[seat].leave()
			seats[seat] = sit(t, g.bots[seat])
			resumed := strings.TrimSuffix(`,"resumed":true,`+strings.Trim(string(g.bound[seat]), "{}"), ",")
			seats[seat].ask(t, setup, seat, len(g.bots), variants[0].Rules, g.m.JSON(), resumed)
		}
		s := seats[seat]
		answer := s.ask(t, `{"type":"turn","time_ms":%d,"moves":[%s],"state":%s}`, limit.Milliseconds(), strings.Join(g.moves[s.told:], ","), state.AppendView(nil))
		ruling := state.Play(answer)
		if ruling.Verdict != game.Legal {
			t.Fatalf("%s, turn %d: %s", g.bots[seat], len(g.moves), ruling.Detail)
		}
		s.told, g.answers = len(g.moves), append(g.answers, string(answer))
		g.moves = append(g.moves, fmt.Sprintf(`{"seat":%d,"move":%s}`, seat, ruling.Move))
	}
	g.scores = state.Scores()
	return g
}

func island(t rapid.TB, sites, mines int, seed int64) *maps.Punter {
	m, err := maps.PunterKind.Draw(maps.Source{Generator: fmt.Sprintf("island:sites=%d,mines=%d", sites, mines)}, seed)
	if err != nil {
		t.Fatal(err)
	}
	return m.(*maps.Punter)
}

// sketch makes a map of sites 0 to n-1, from rivers written as "0-1 1-2".
func sketch(t rapid.TB, sites int, rivers, mines string) *maps.Punter {
	var ids, ends []string
	for id := range sites {
		ids = append(ids, fmt.Sprintf(`{"id":%d}`, id))
	}
	for river := range strings.FieldsSeq(rivers) {
		ends = append(ends, `{"source":`+strings.Replace(river, "-", `,"target":`, 1)+"}")
	}
	m, err := maps.DecodePunter(fmt.Appendf(nil, `{"sites":[%s],"rivers":[%s],"mines":[%s]}`, strings.Join(ids, ","), strings.Join(ends, ","), mines))
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func TestEveryMoveIsLegal(t *testing.T) {
	specs := []string{
		"random", "greedy", "sparring", "bananas", "bananas --save --exact", "bananas --options freely --discount 0.9",
		"search --effort 500", "search --effort 0 --exact", "search --effort 500 --chance 1 --nerve 1 --options never",
		"deep --effort 10000",
	}
	testenv.Property(t, func(t *rapid.T) {
		sites := rapid.IntRange(2, 30).Draw(t, "sites")
		trial{
			m:          island(t, sites, rapid.IntRange(1, min(sites, 5)).Draw(t, "mines"), rapid.Int64().Draw(t, "seed")),
			extensions: rapid.SampledFrom([]string{"all", "none", "options", "futures,splurges"}).Draw(t, "extensions"),
			bots:       rapid.SliceOfN(rapid.SampledFrom(specs), 2, 5).Draw(t, "bots"),
			restartAt:  rapid.IntRange(0, 30).Draw(t, "restart"),
		}.play(t)
	})
	for _, m := range []maps.Map{sketch(t, 7, "0-1 1-2 3-4 4-5 5-3", ""), sketch(t, 7, "0-1 1-2 3-4 4-5 5-3", "6,0"), island(t, 90, maxGroups+6, 1)} {
		for _, spec := range specs {
			trial{m: m, extensions: "all", bots: []string{spec, spec}}.play(t)
		}
	}
}

func TestSparringUsesEveryMove(t *testing.T) {
	g := trial{m: island(t, 20, 2, 1), extensions: "all", bots: []string{"sparring", "greedy"}}.play(t)
	for _, kind := range []string{"pass", "claim", "option", "splurge"} {
		if !strings.Contains(strings.Join(g.moves, ""), `"seat":0,"move":{"`+kind) {
			t.Errorf("it makes no %s", kind)
		}
	}
	if g.bound[0] == nil {
		t.Error("it names no future")
	}
}

func TestEachBeatsTheLast(t *testing.T) {
	testenv.Long(t)
	ladder := []string{"random", "greedy", "bananas", "search --effort 3000"}
	for i, stronger := range ladder[1:] {
		wins := 0
		for n := range 12 {
			bots := []string{ladder[i], ladder[i]}
			bots[n%2] = stronger
			if s := (trial{m: island(t, 100, 4, int64(n/2)), extensions: "all", bots: bots}).play(t).scores; s[n%2] > s[1-n%2] {
				wins++
			}
		}
		if wins < 9 {
			t.Errorf("%s beats %s in %d games of 12", stronger, ladder[i], wins)
		}
	}
}

func TestShortOfTimeTheyPlayGreedy(t *testing.T) {
	m := island(t, 40, 3, 1)
	want := trial{m: m, extensions: "options", bots: []string{"greedy", "greedy"}}.play(t)
	got := trial{m: m, extensions: "options", bots: []string{"bananas", "search"}, hurried: true}.play(t)
	if !slices.Equal(got.moves, want.moves) || !strings.Contains(got.answers[0], shortOfTime) || !strings.Contains(got.answers[1], shortOfTime) {
		t.Errorf("they answer %v", got.answers)
	}
}

func TestSearchIsRepeatable(t *testing.T) {
	g := trial{m: island(t, 40, 3, 1), extensions: "all", bots: []string{"search", "search", "bananas"}}
	if a, b := g.play(t), g.play(t); !slices.Equal(a.moves, b.moves) || a.bound[0] == nil {
		t.Errorf("with futures %s it plays\n%v\nand then\n%v", a.bound[0], a.moves, b.moves)
	}
}

func TestBananasBetsOnlyOnTheFirstRiver(t *testing.T) {
	g := trial{m: sketch(t, 4, "0-1 1-2 2-3", "0"), extensions: "futures", bots: []string{"bananas", "bananas"}}.play(t)
	if string(g.bound[0]) != `{"futures":[{"source":0,"target":1}]}` || g.bound[1] != nil {
		t.Errorf("the futures are %s", g.bound)
	}
}

func TestOptionsAreALastResort(t *testing.T) {
	// River 0 is the short way out of the mine, and the other seat has it.
	for _, c := range []struct {
		rivers string
		rule   optionRule
		first  []int32
	}{
		{"0-1 1-2 2-3 3-4 0-5 5-6 6-1", optionsLast, []int32{4}},
		{"0-1 1-2 2-3 3-4 0-5 5-6 6-1", optionsFreely, []int32{0}},
		{"0-1 1-2 2-3 3-4", optionsLast, []int32{0}},
		{"0-1 1-2 2-3 3-4", optionsNever, nil},
	} {
		p := &player{position: newPosition(sketch(t, 7, c.rivers, "0"), 0, 2), random: rand.New(rand.NewPCG(1, 1)), deadline: time.Now().Add(time.Hour)}
		p.view = rules.View{Left: 9, Credit: 1, Options: 1}
		p.take(1, 0)
		plan := newPlanner(p, style{discount: 1, options: c.rule})
		if !plan.plan() || min(len(plan.best), 1) != len(c.first) || len(c.first) > 0 && plan.best[0].River != c.first[0] {
			t.Errorf("%+v: the path is %v", c, plan.best)
		}
	}
}

// scoreWith is what seat 0 would score with more rivers.
func scoreWith(p *position, rivers []int32) float64 {
	ahead := *p
	ahead.taken = slices.Clone(p.taken)
	for _, river := range rivers {
		ahead.taken = append(ahead.taken, taking{river, 0})
	}
	t := newTable(&ahead, 0)
	t.update()
	return t.score
}

func TestGainsAndStakesAreExact(t *testing.T) {
	testenv.Property(t, func(t *rapid.T) {
		seed := rapid.Uint64().Draw(t, "seed")
		m := island(t, 24, 4, int64(seed))
		p := &player{position: newPosition(m, 0, 2), random: rand.New(rand.NewPCG(seed, 0)), deadline: time.Now().Add(time.Hour)}
		p.view = rules.View{Left: 20, Credit: 1, Options: 2}
		state, _ := rules.Game{}.Board(m).Start([]byte("{}"), 2)
		for turn, river := range p.random.Perm(len(m.Rivers))[:rapid.IntRange(0, 20).Draw(t, "turns")] {
			move, _ := json.Marshal(p.moveFor(int32(river)))
			state.Play(move)
			p.take(turn%2, int32(river))
		}
		plan := newPlanner(p, style{discount: 1, exact: true, options: optionsLast})
		if plan.own.update(); int64(plan.own.score) != state.Scores()[0] {
			t.Fatalf("the table scores %v, and the rules %v", plan.own.score, state.Scores())
		}

		plan.plan()
		var path []int32
		moves := 0.0
		for _, h := range plan.best {
			if path, moves = append(path, h.River), moves+1; p.owner[h.River] != none {
				moves++
			}
		}
		if gain := scoreWith(&p.position, path) - plan.own.score; math.Abs(gain-plan.rate*moves) > 1e-6 {
			t.Fatalf("the path %v gains %v in %v moves, and is rated %v", path, gain, moves, plan.rate)
		}

		var v survey
		stakes := make([]float32, len(m.Rivers))
		v.draw(plan.own, 0.6, 0.3)
		v.imagine(rand.NewPCG(seed, 1))
		v.weigh(stakes, 1)
		for _, e := range v.edges {
			var others []int32
			for i, other := range v.edges {
				if v.held[i] != 0 && other != e {
					others = append(others, other.river)
				}
			}
			if want := scoreWith(&p.position, append(others, e.river)) - scoreWith(&p.position, others); float64(stakes[e.river]) != want {
				t.Fatalf("%v hangs on river %d, and the survey says %v", want, e.river, stakes[e.river])
			}
		}
	})
}

func TestBadFlags(t *testing.T) {
	for _, spec := range []string{"search --discount 0", "search --chance NaN", "search --effort -1", "search --effort 0.5", "bananas --discount 1.5", "bananas --options often"} {
		if _, err := parse(spec); err == nil || !strings.Contains(err.Error(), "it must be") {
			t.Errorf("%s: got %v", spec, err)
		}
	}
}
