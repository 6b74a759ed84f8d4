package maps_test

import (
	"bytes"
	"math"
	"strings"
	"testing"

	"github.com/gavel-judge/gavel/maps"
)

func drawVoronoi(t testing.TB, spec string, seed int64) *maps.Voronoi {
	t.Helper()
	sources, err := maps.VoronoiKind.Resolve(spec, "")
	if err != nil {
		t.Fatal(err)
	}
	m, err := maps.VoronoiKind.Draw(sources[0], seed)
	if err != nil {
		t.Fatal(err)
	}
	return m.(*maps.Voronoi)
}

func TestBrokenVoronoiMapsAreExplained(t *testing.T) {
	const two = `{"vertices":[{"id":0,"value":1},{"id":5,"value":2}],"edges":`
	for input, want := range map[string]string{
		" \n":                                     "the file is empty",
		"[]":                                      "a map is a JSON object",
		`{"sites":[]}`:                            "not a voronoi map",
		`{"vertices":[],"edges":[]}`:              `"vertices" is empty`,
		`{"vertices":[{"id":1,"value":1}]}`:       `"edges" must be a list, and is missing`,
		`{"vertices":[{"id":-1,"value":1}]}`:      `"id" must be from 0`,
		`{"vertices":[{"id":1}]}`:                 `the "value" of vertex 1 must be a whole number, and is missing`,
		`{"vertices":[{"id":1,"value":1e12}]}`:    "past the limit",
		`{"vertices":[{"id":1,"value":1,"x":2}]}`: `"x" and "y" must both be numbers`,
		`{"vertices":[{"id":1,"value":1},{"id":1.0,"value":1}]}`: `entry 2 of "vertices": duplicate id 1`,
		two + `[{"source":0,"target":9}]}`:                       `edge 1: it joins vertex 9, which is not in "vertices"`,
		two + `[{"source":0,"target":5,"distance":0}]}`:          `"distance" must be positive`,
		two + `[{"source":0,"target":5,"distance":-2}]}`:         `"distance" must be positive`,
		two + `[{"source":0,"target":5,"distance":"2"}]}`:        "is a string",
		two + `[{"source":0,"target":5,"distance":null}]}`:       "is null",
		two + `[[0,5]]}`: "it must be an object",
		two + `[` + strings.Repeat(`{"source":0,"target":5},`, maps.MaxEdges) + `{}]}`: "limit of 1,000,000 edges",
	} {
		if _, err := maps.VoronoiKind.Parse([]byte(input)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.100s: got %v, want %q", input, err, want)
		}
	}
}

func TestAVoronoiMapIsSentInOneForm(t *testing.T) {
	m, err := maps.VoronoiKind.Parse([]byte("{\"name\":\"x\",\r\n\"edges\":[{\"target\":7,\"source\":2}],\r\n" +
		`"vertices":[{"value":3.0,"id":7,"x":1,"y":2},{"id":2,"value":0}]}`))
	const want = `{"vertices":[{"id":7,"value":3},{"id":2,"value":0}],"edges":[{"source":2,"target":7,"distance":1}]}`
	if err != nil || string(m.JSON()) != want {
		t.Fatalf("got %v, %v", m, err)
	}
}

func TestWhatVoronoiGeneratorsDrawNeverChanges(t *testing.T) {
	for spec, want := range map[string]string{"random": "81fa7b99887d978a", "grid": "63df1f0c901aa63e", "geometric": "f2c13c090852a45b"} {
		if got := maps.Hash(drawVoronoi(t, spec, 1))[:16]; got != want {
			t.Errorf("%s: got %s, want %s", spec, got, want)
		}
	}
}

func TestVoronoiGeneratorsFollowTheirRules(t *testing.T) {
	random := drawVoronoi(t, "random:n=1000", 2)
	if share := float64(len(random.Edges)) / (1000 * 999 / 2); math.Abs(share-0.1) > 0.003 {
		t.Errorf("random joins %v of the pairs", share)
	}
	values, mean := map[int64]bool{}, 0.0
	for _, v := range random.Vertices {
		values[v.Value] = true
	}
	for _, e := range random.Edges {
		if mean += e.Distance / float64(len(random.Edges)); e.Distance < 1 || e.Distance > 2 {
			t.Fatalf("a distance is %v", e.Distance)
		}
	}
	if len(values) != 101 || !values[0] || !values[100] || math.Abs(mean-1.5) > 0.01 {
		t.Errorf("%d different values, and a mean distance of %v", len(values), mean)
	}
	if got := drawVoronoi(t, "grid: cols=4, rows=3", 2).Summary(); got != "12 vertices, 17 edges" {
		t.Errorf("the grid has %s", got)
	}
	geometric, near := drawVoronoi(t, "geometric:n=300", 2), 0
	length := func(a, b int32) float64 {
		return math.Hypot(geometric.Points[a].X-geometric.Points[b].X, geometric.Points[a].Y-geometric.Points[b].Y)
	}
	for a := range int32(300) {
		for b := range a {
			if length(a, b) <= 2 {
				near++
			}
		}
	}
	for _, e := range geometric.Edges {
		if near--; math.Abs(e.Distance-length(e.From, e.To)) > 1e-6 {
			t.Fatalf("an edge of length %v has distance %v", length(e.From, e.To), e.Distance)
		}
	}
	if near != 0 {
		t.Errorf("%d near pairs are not joined", near)
	}
}

func TestBadGeneratorSpecsAreExplained(t *testing.T) {
	for spec, want := range map[string]string{
		"grid:row=4":                  `grid takes rows and cols, not "row"`,
		"grid:rows=4,rows=5":          "rows is given twice",
		"grid:rows=2.5":               "rows must be a whole number from 1",
		"random:p=NaN":                "p must be a number from 0 to 1",
		"grid:rows=99999,cols=99999":  "limit of 1,000,000 edges",
		"random:n=20000,p=1":          "limit of 1,000,000 edges",
		"geometric:n=9000,degree=999": "limit of 1,000,000 edges",
		"grdi":                        "built in for voronoi are random, grid and geometric",
	} {
		sources, err := maps.VoronoiKind.Resolve(spec, t.TempDir())
		if err == nil {
			_, err = maps.VoronoiKind.Draw(sources[0], 1)
		}
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", spec, err, want)
		}
	}
}

func FuzzVoronoiMap(f *testing.F) {
	f.Add(drawVoronoi(f, "grid:rows=2,cols=2", 1).JSON())
	f.Add([]byte(`{"vertices":[{"id":9,"value":-1,"x":1e-20,"y":-0}],"edges":[{"source":9,"target":9,"distance":1e-300}]}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		m, err := maps.VoronoiKind.Parse(data)
		if err != nil {
			return
		}
		if again, err := maps.VoronoiKind.Parse(m.JSON()); err != nil || !bytes.Equal(again.JSON(), m.JSON()) {
			t.Fatalf("%s does not read back: %v", m.JSON(), err)
		}
	})
}

func FuzzMapSpec(f *testing.F) {
	for _, seed := range []string{"grid:rows=4,cols=4", "random: p=1e-1,", "geometric:degree=0x1p2", "island:sites=9,mines=2", "grid:="} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, spec string) {
		for _, kind := range []*maps.Kind{maps.VoronoiKind, maps.PunterKind} {
			if !kind.Has(spec) {
				continue
			}
			sources, err := kind.Resolve(spec, "")
			if err != nil || sources[0].Generator == "" {
				continue
			}
			if again, err := kind.Resolve(sources[0].Generator, ""); err != nil || again[0].Generator != sources[0].Generator {
				t.Fatalf("%q does not read back: %v", sources[0].Generator, err)
			}
		}
	})
}
