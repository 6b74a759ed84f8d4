package layout

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/gavel-judge/gavel/internal/testenv"
	"github.com/gavel-judge/gavel/maps"
)

func grid(side int) (edges [][2]int32) {
	for i := range int32(side * side) {
		if int(i)%side > 0 {
			edges = append(edges, [2]int32{i - 1, i})
		}
		if int(i) >= side {
			edges = append(edges, [2]int32{i - int32(side), i})
		}
	}
	return edges
}

func tangle(n, count int) (edges [][2]int32) {
	dice := rand.New(rand.NewPCG(3, 4))
	for range count {
		edges = append(edges, [2]int32{dice.Int32N(int32(n)), dice.Int32N(int32(n))})
	}
	return edges
}

func closest(points []maps.Point) float64 {
	least := math.Inf(1)
	for i, p := range points {
		for _, q := range points[:i] {
			least = min(least, distance(p, q))
		}
	}
	return least
}

func TestAnyGraphGetsTheSamePlacesAndNoneOverlap(t *testing.T) {
	testenv.Property(t, func(t *rapid.T) {
		n := rapid.Int32Range(1, 40).Draw(t, "nodes")
		edges := rapid.SliceOf(rapid.Custom(func(t *rapid.T) [2]int32 {
			return [2]int32{rapid.Int32Range(0, n-1).Draw(t, "from"), rapid.Int32Range(0, n-1).Draw(t, "to")}
		})).Draw(t, "edges")
		points := Place(int(n), edges)
		// NaN equals nothing, so this finds that too.
		if len(points) != int(n) || !slices.Equal(points, Place(int(n), edges)) {
			t.Fatalf("the places differ: %v", points)
		}
		if apart := closest(points); apart < 0.4 {
			t.Fatalf("two nodes are %.2f apart", apart)
		}
	})
}

func TestAGridIsUnfolded(t *testing.T) {
	for _, side := range []int{8, 40} { // on each side of allPairs
		edges := grid(side)
		points := Place(side*side, edges)
		for _, e := range edges {
			if length := distance(points[e[0]], points[e[1]]); length > 2.5 {
				t.Fatalf("in a grid of side %d, an edge is %.1f long", side, length)
			}
		}
		if across := distance(points[0], points[side*side-1]); across < 1.2*float64(side-1) {
			t.Errorf("a grid of side %d is only %.1f from corner to corner", side, across)
		}
	}
}

func TestARandomGraphIsSpreadEvenlyWithNeighboursNearerThanChance(t *testing.T) {
	edges := tangle(100, 500)
	points := Place(100, edges)
	low, high := Bounds(points)
	if apart, area := closest(points), (high.X-low.X)*(high.Y-low.Y); apart < 0.8 || area > 100 {
		t.Errorf("nodes are %.2f apart in an area of %.0f", apart, area)
	}
	var joined, chance float64
	for _, e := range edges {
		joined += distance(points[e[0]], points[e[1]])
		chance += distance(points[e[0]], points[(e[1]+37)%100])
	}
	if joined > 0.8*chance {
		t.Errorf("edges are %.0f long in all, and %.0f by chance", joined, chance)
	}
}

func BenchmarkPlace(b *testing.B) {
	var star [][2]int32
	for leaf := range int32(99_999) {
		star = append(star, [2]int32{0, leaf + 1})
	}
	for _, c := range []struct {
		name  string
		n     int
		edges [][2]int32
	}{
		{"random-100", 100, tangle(100, 500)}, {"grid-10000", 10_000, grid(100)},
		{"random-20000", 20_000, tangle(20_000, maps.MaxEdges)}, {"star-100000", 100_000, star},
	} {
		b.Run(c.name, func(b *testing.B) {
			for b.Loop() {
				Place(c.n, c.edges)
			}
		})
	}
}
