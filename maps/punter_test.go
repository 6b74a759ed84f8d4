package maps

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/gavel-judge/gavel/internal/testenv"
)

const smallPunter = `{"sites":[{"id":7},{"id":3},{"id":40},{"id":9}],"rivers":[{"source":7,"target":3},{"source":40,"target":3}],"mines":[7]}`

func TestPunterErrors(t *testing.T) {
	for _, c := range []struct{ old, broken, want string }{
		{`"source":40`, `"source":3`, "river 2 is a loop, from site 3 to itself"},
		{`"source":40`, `"source":7`, "river 2 repeats river 1, between sites 7 and 3"},
		{`"source":40,"target":3`, `"source":3,"target":7`, "river 2 repeats river 1"},
		{`"source":40`, `"source":900`, `river 2 joins site 900, which is not in "sites"`},
		{`"source":40`, `"source":"40"`, `river 2: "source" must be a whole number, and is a string`},
		{`{"source":40,"target":3}`, `[40,3]`, "river 2 must be an object"},
		{`[7]`, `[7,3,7]`, "mine 7 is repeated"},
		{`[7]`, `[8]`, `"mines" names site 8, which is not in "sites"`},
		{`[7]`, `[null]`, `entry 1 of "mines" must be a site's id, and is null`},
		{`"mines"`, `"Mines"`, `"mines" must be a list, and is missing`},
		{`{"id":9}`, `{"id":3}`, `entry 4 of "sites": duplicate id 3`},
		{`{"id":9}`, `9`, `entry 4 of "sites": it must be an object`},
		{`{"id":9}`, `{"id":9,"x":1}`, `"x" and "y" must both be numbers`},
		{`"rivers":[`, `"rivers":[],"old":[`, `"rivers" is empty`},
		{`"sites":[`, `"sites":[],"old":[`, `"sites" is empty`},
		{`"sites"`, `"vertices"`, "not a punter map"},
	} {
		_, err := PunterKind.Parse([]byte(strings.Replace(smallPunter, c.old, c.broken, 1)))
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("with %s: got %v, want %q", c.broken, err, c.want)
		}
	}
}

func TestPunterGraph(t *testing.T) {
	m, err := DecodePunter([]byte(smallPunter))
	if err != nil {
		t.Fatal(err)
	}
	if got := string(m.JSON()); got != smallPunter {
		t.Errorf("JSON is %s", got)
	}
	if got := m.Distances(0); !slices.Equal(got, []int32{0, 1, 2, 0}) {
		t.Errorf("distances are %v", got)
	}
	if river, ok := m.Between(1, 2); !ok || river != 1 {
		t.Errorf("Between(1, 2) = %d, %t", river, ok)
	}
	if _, ok := m.Between(0, 2); ok {
		t.Error("a river joins sites that have none")
	}
}

// chain is a map whose first sites are mines, and whose last ones lie in a row.
func chain(sites, rivers, mines int) []byte {
	b := []byte(`{"sites":[`)
	for i := range int64(sites) {
		b = append(appendInt(appendComma(b), `{"id":`, i), '}')
	}
	b = append(b, `],"rivers":[`...)
	for i := range int64(rivers) {
		b = append(appendInt(appendInt(appendComma(b), `{"source":`, i), `,"target":`, i+1), '}')
	}
	b = append(b, `],"mines":[`...)
	for i := range int64(mines) {
		b = appendInt(appendComma(b), "", i)
	}
	return append(b, "]}"...)
}

func TestPunterLimits(t *testing.T) {
	for _, c := range []struct {
		sites, rivers, mines int
		want                 string
	}{
		{10_000, 1, 5000, "<nil>"},
		{10_000, 1, 5001, "5,001 mines × 10,000 sites is past the limit of 50,000,000: a map of this size may have 5,000 mines"},
		// A row of n rivers is worth n(n+1)(2n+1)/6 + n³, which passes 2^53 near 189,038.
		{189_001, 189_000, 1, "<nil>"},
		{189_101, 189_100, 1, "a score could pass the limit of 2^53-1"},
	} {
		if _, err := DecodePunter(chain(c.sites, c.rivers, c.mines)); !strings.Contains(fmt.Sprint(err), c.want) {
			t.Errorf("%+v: got %v", c, err)
		}
	}
}

func TestOfficialPunterMaps(t *testing.T) {
	sources, err := PunterKind.Resolve(testenv.Corpus(t, "punter", "maps"), "")
	if err != nil || len(sources) != 15 {
		t.Fatalf("%d maps, %v", len(sources), err)
	}
	for _, s := range sources {
		if m := s.Map.(*Punter); m.Points == nil {
			t.Errorf("%s lost its coordinates", s.Name)
		} else if s.Name == "edinburgh-10000" && m.Summary() != "7,357 sites, 10,000 rivers, 32 mines" {
			t.Errorf("%s has %s", s.Name, m.Summary())
		}
	}
}

func drawPunter(t rapid.TB, spec string, seed int64) *Punter {
	sources, err := PunterKind.Resolve(spec, "")
	if err != nil {
		t.Fatal(err)
	}
	m, err := PunterKind.Draw(sources[0], seed)
	if err != nil {
		t.Fatal(err)
	}
	return m.(*Punter)
}

// The built-in maps are the generator's own output, so this pins both.
func TestIslandIsPinned(t *testing.T) {
	pinned := map[string]struct {
		spec string
		seed int64
	}{
		"cove":     {"island:sites=36,mines=3", 3},
		"strait":   {"island:sites=260,mines=6", 4},
		"lagoon":   {"island:sites=700,mines=8,degree=3.5", 5},
		"mainland": {"island:sites=1800,mines=12,degree=3.5", 7},
	}
	if got := PunterKind.EmbeddedNames(); len(got) != len(pinned) {
		t.Errorf("the built-in maps are %v", got)
	}
	for name, from := range pinned {
		if Hash(drawPunter(t, name, 0)) != Hash(drawPunter(t, from.spec, from.seed)) {
			t.Errorf("%s with seed %d no longer draws %s", from.spec, from.seed, name)
		}
	}
}

func TestIslandsAreConnectedAndPlanar(t *testing.T) {
	testenv.Property(t, func(t *rapid.T) {
		sites := rapid.IntRange(2, 150).Draw(t, "sites")
		mines := rapid.IntRange(1, sites).Draw(t, "mines")
		spec := fmt.Sprintf("island:sites=%d,mines=%d,degree=%g", sites, mines, rapid.Float64Range(3.5, 5).Draw(t, "degree"))
		m := drawPunter(t, spec, rapid.Int64().Draw(t, "seed"))
		if _, err := PunterKind.Parse(m.JSON()); err != nil || len(m.Sites) != sites || len(m.Mines) != mines {
			t.Fatalf("%s: %v", m.Summary(), err)
		}
		for site, d := range m.Distances(0) {
			if d == 0 && int32(site) != m.Mines[0] {
				t.Fatalf("site %d is cut off", site)
			}
		}
		splits := func(r, other River) bool {
			a, b := m.Points[r.From], m.Points[r.To]
			side := func(p Point) float64 { return (b.X-a.X)*(p.Y-a.Y) - (b.Y-a.Y)*(p.X-a.X) }
			return side(m.Points[other.From])*side(m.Points[other.To]) < 0
		}
		for i, a := range m.Rivers {
			for _, b := range m.Rivers[:i] {
				if splits(a, b) && splits(b, a) {
					t.Fatalf("rivers %v and %v cross", a, b)
				}
			}
		}
	})
}

func FuzzPunterMap(f *testing.F) {
	f.Add([]byte(smallPunter))
	f.Add([]byte(`{"mines":[1.0],"sites":[{"id":0,"x":1e-20,"y":-2},{"id":1,"x":0.5,"y":1}],"rivers":[{"target":0,"source":1}]}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		_, _ = DecodePunter(data) // A bot calls it on unchecked text.
		m, err := PunterKind.Parse(data)
		if err != nil {
			return
		}
		again, err := PunterKind.Parse(m.JSON())
		if err != nil || !bytes.Equal(again.JSON(), m.JSON()) {
			t.Fatalf("%s does not read back: %v", m.JSON(), err)
		}
	})
}
