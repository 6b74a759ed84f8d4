package voronoi

import (
	"flag"
	"testing"

	"pgregory.net/rapid"

	"github.com/gavel-judge/gavel/internal/testenv"
)

func tuned(args ...string) tuning {
	var t tuning
	flags := flag.NewFlagSet("search", flag.PanicOnError)
	t.declare(flags)
	_ = flags.Parse(append([]string{"--enough", "1"}, args...)) // It panics instead.
	return t
}

func TestEndgameEqualsBruteForce(t *testing.T) {
	testenv.Property(t, func(t *rapid.T) {
		g := awkwardMatch(t, 8, 5)
		tokens, order := g.sides(g.seat())
		// The narrowest start leaves the most for the exact pass to put right.
		v := newSearcher(g.atlas(), tuned("--width", "1", "--candidates", "1")).search(tokens, order, g.seats, &clock{})
		if v.site == len(g.m.Vertices) {
			v.site = pass
		}
		want := g.bruteForce(g.seat())
		if after := g.then(v.site).bruteForce(g.seat()); !v.solved || v.lead != want || after != want {
			t.Fatalf("found %+v, which leads to %d; perfect play gives %d", v, after, want)
		}
	})
}

// minimax is our final lead under perfect play, with nothing pruned.
func minimax(stack []*position, order []side) int64 {
	p, by := stack[0], order[0]
	if len(order) == 1 {
		return p.lead + by.sign()*p.best(by).gain()
	}
	best := int64(-infinity)
	for o := p.best(by); o.open(); o = p.next(by, o) {
		stack[1].copy(p)
		stack[1].place(o.site(), by)
		best = max(best, by.sign()*minimax(stack[1:], order[1:]))
	}
	return by.sign() * best
}

// Whole games are long enough for positions to recur, which the table must get right.
func TestPruningKeepsTheResultOfWholeGames(t *testing.T) {
	testenv.Long(t)
	for seed := range int64(30) {
		seats := 2 + int(seed%2)
		g := newMatch(generate("grid:rows=3,cols=4", seed), seats, 6/seats)
		s := newSearcher(g.atlas(), tuned("--width", "2"))
		_, order := g.sides(0)
		v := s.search(nil, order, seats, &clock{})
		top := s.stack[0]
		top.weigh(nil, &clock{})
		if want := minimax(s.stack[:], order) / top.unit; !v.solved || v.lead != want {
			t.Errorf("seed %d: found %+v, want a lead of %d", seed, v, want)
		}
	}
}

func TestSearchCutShortClaimsNoSolution(t *testing.T) {
	g := newMatch(generate("grid:rows=4,cols=4", 1), 2, 2)
	a := g.atlas()
	_, order := g.sides(0)
	s := newSearcher(a, tuned())
	if v := s.search(nil, order, 2, &clock{}); !v.solved {
		t.Fatalf("with no limit, found only %+v", v)
	}
	s.maxNodes = s.nodes - 1
	if v := s.search(nil, order, 2, &clock{}); v.solved || v.depth != 4 {
		t.Errorf("one node short, found %+v", v)
	}
}

func TestSafeLeadIsAnsweredEarly(t *testing.T) {
	g := newMatch(generate("random", 1), 2, 10)
	for range 6 {
		g = g.then(g.byGain(0)[0]).then(pass)
	}
	for seat, wantEarly := range []bool{true, false} {
		s := newSearcher(g.atlas(), tuned("--nodes", "20000", "--enough", "0.08"))
		tokens, order := g.sides(seat)
		if v := s.search(tokens, order, 2, &clock{}); (s.nodes < s.maxNodes) != wantEarly {
			t.Errorf("seat %d took %d nodes over %+v", seat, s.nodes, v)
		}
		g = g.then(pass)
	}
}

// midgame returns a search of a fixed size, from the fifth turn of ten tokens each.
func midgame(spec, nodes string) (*searcher, func()) {
	g := newMatch(generate(spec, 1), 2, 10).then(12).then(37).then(64).then(88)
	s, c := newSearcher(g.atlas(), tuned("--nodes", nodes)), new(clock)
	tokens, order := g.sides(0)
	return s, func() {
		*c = clock{}
		s.search(tokens, order, 2, c)
	}
}

func TestSearchDoesNotAllocate(t *testing.T) {
	s, search := midgame("random", "5000")
	if allocs := testing.AllocsPerRun(5, search); allocs != 0 || s.nodes < 5000 {
		t.Errorf("%v allocations in a search of %d nodes", allocs, s.nodes)
	}
}

var benchmarkMaps = []string{"random", "grid", "random:n=2000,p=0.005"}

func BenchmarkSearch(b *testing.B) {
	for _, spec := range benchmarkMaps {
		b.Run(spec, func(b *testing.B) {
			s, search := midgame(spec, "10000")
			b.ReportAllocs()
			for b.Loop() {
				search()
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*s.nodes), "ns/node")
		})
	}
}

func BenchmarkAtlas(b *testing.B) {
	for _, spec := range append(benchmarkMaps, "random:n=2000") {
		b.Run(spec, func(b *testing.B) {
			m := generate(spec, 1)
			for b.Loop() {
				newAtlas(m, newGraph(m), &clock{})
			}
		})
	}
}
