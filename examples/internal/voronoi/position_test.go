package voronoi

import (
	"math/rand/v2"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/gavel-judge/gavel/internal/testenv"
)

func TestPositionAgreesWithTheRules(t *testing.T) {
	testenv.Property(t, func(t *rapid.T) {
		g := awkwardMatch(t, 80, 8)
		a := g.atlas()
		p := newPosition(a)
		tokens, order := g.sides(0)
		p.load(tokens)
		p.weigh(nil, &clock{})
		for _, by := range order {
			var listed []int
			for o := p.best(by); o.open(); o = p.next(by, o) {
				listed = append(listed, o.site())
				if got, want := p.lead+by.sign()*o.gain(), a.unit*g.then(o.site()).lead(0); got != want {
					t.Fatalf("after %v, site %d promises a lead of %d, and the rules give %d", g.moves, o.site(), got, want)
				}
			}
			if want := g.byGain(0); !slices.Equal(listed, want) {
				t.Fatalf("after %v, the offers are for %v, want %v", g.moves, listed, want)
			}
			site := rapid.SampledFrom(listed).Draw(t, "site")
			p.place(site, by)
			g = g.then(site)
		}
	})
}

func TestDiscountedUpdatesEqualAFreshCount(t *testing.T) {
	testenv.Property(t, func(t *rapid.T) {
		g := awkwardMatch(t, 80, 1)
		a := g.atlas()
		spared := rapid.SliceOfN(rapid.Int64Range(0, certain), a.n+1, a.n+1).Draw(t, "spared")
		tokens, _ := g.sides(0)
		updated, fresh := newPosition(a), newPosition(a)
		updated.load(nil)
		updated.weigh(spared, &clock{})
		for _, token := range tokens {
			updated.place(int(token.vertex), token.side)
		}
		fresh.load(tokens)
		fresh.weigh(spared, &clock{})
		if updated.lead != fresh.lead || !slices.Equal(updated.offers, fresh.offers) {
			t.Fatalf("updated to lead %d and offers %v, want %d and %v", updated.lead, updated.offers, fresh.lead, fresh.offers)
		}
	})
}

// A dense map is where a walk skips arcs as too long.
func TestGainsOnADenseMap(t *testing.T) {
	g := newMatch(generate("geometric:n=90,degree=150", 1), 2, 3).then(5).then(70)
	p := newPosition(g.atlas())
	tokens, _ := g.sides(0)
	p.load(tokens)
	p.weigh(nil, &clock{})
	for _, v := range g.free() {
		if got, want := (p.lead+p.offers[v][us].gain())/p.unit, g.then(v).lead(0); got != want {
			t.Errorf("site %d promises a lead of %d, and the rules give %d", v, got, want)
		}
	}
}

func TestSurveyWithTimeToSpareFindsTheBestGain(t *testing.T) {
	testenv.Property(t, func(t *rapid.T) {
		g := awkwardMatch(t, 30, 8)
		tokens, _ := g.sides(g.seat())
		taken := make([]bool, len(g.m.Vertices))
		for _, token := range tokens {
			taken[token.vertex] = true
		}
		site, measured := newSurvey(g.m, newGraph(g.m)).best(tokens, taken, rand.New(rand.NewPCG(1, 2)), &clock{})
		if want := g.byGain(g.seat()); int(site) != want[0] || measured != len(want) {
			t.Fatalf("chose %d of %d sites, want %d of %d", site, measured, want[0], len(want))
		}
	})
}

func TestWalkCutShortLeavesNoTrace(t *testing.T) {
	m := generate("grid", 1)
	open, used, fresh := unreached(len(m.Vertices)), newGraph(m), newGraph(m)
	if used.walk(0, open, &clock{out: true}) {
		t.Fatal("a walk finished with no time")
	}
	used.walk(99, open, &clock{})
	fresh.walk(99, open, &clock{})
	if !slices.Equal(used.distance, fresh.distance) {
		t.Errorf("distances are %v, want %v", used.distance, fresh.distance)
	}
}
