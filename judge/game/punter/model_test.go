package punter

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/gavel-judge/gavel/internal/strictjson"
	"github.com/gavel-judge/gavel/internal/testenv"
	"github.com/gavel-judge/gavel/judge/game"
	"github.com/gavel-judge/gavel/maps"
)

// A model is the rules, written for plainness alone. Site i has the id 3i.
type model struct {
	rules           Rules
	sites           int
	mines           []int
	holders         map[[2]int][]int // by river, lower site first
	futures         map[[2]int]int   // by seat and mine
	credit, options []int
}

func pair(a, b int) [2]int { return [2]int{min(a, b), max(a, b)} }

func (m *model) play(seat int, key string, route []int) bool {
	m.credit[seat]++
	if len(route) < 2 || key == splurge && (!m.rules.Splurges || len(route)-1 > m.credit[seat]) {
		return false
	}
	var rivers [][2]int
	options := 0
	for i := range route[1:] {
		river := pair(route[i], route[i+1])
		holders, exists := m.holders[river]
		if !exists || slices.Contains(rivers, river) || slices.Contains(holders, seat) || len(holders) == 2 {
			return false
		}
		rivers, options = append(rivers, river), options+len(holders)
	}
	if key == claim && options > 0 || key == option && options == 0 || options > 0 && (!m.rules.Options || options > m.options[seat]) {
		return false
	}
	for _, river := range rivers {
		m.holders[river] = append(m.holders[river], seat)
	}
	m.credit[seat] -= len(rivers)
	m.options[seat] -= options
	return true
}

// distances uses a seat's rivers, or all of them for nobody.
func (m *model) distances(from, seat int) map[int]int64 {
	found := map[int]int64{from: 0}
	for d := range int64(m.sites) {
		for river, holders := range m.holders {
			for i, end := range river {
				near, reached := found[end]
				if _, known := found[river[1-i]]; reached && near == d && !known && (seat == nobody || slices.Contains(holders, seat)) {
					found[river[1-i]] = d + 1
				}
			}
		}
	}
	return found
}

func (m *model) scores() []int64 {
	scores := make([]int64, len(m.credit))
	for _, mine := range m.mines {
		d := m.distances(mine, nobody)
		for seat := range scores {
			reached := m.distances(mine, seat)
			for site := range reached {
				scores[seat] += d[site] * d[site]
			}
			if target, ok := m.futures[[2]int{seat, mine}]; ok {
				stake := d[target] * d[target] * d[target]
				if _, kept := reached[target]; !kept {
					stake = -stake
				}
				scores[seat] += stake
			}
		}
	}
	return scores
}

func TestAgainstModel(t *testing.T) {
	testenv.Property(t, func(t *rapid.T) {
		seats := rapid.IntRange(2, 3).Draw(t, "seats")
		m := &model{sites: rapid.IntRange(4, 12).Draw(t, "sites"), holders: map[[2]int][]int{}, futures: map[[2]int]int{}}
		site := rapid.IntRange(0, m.sites-1)
		m.mines = rapid.SliceOfNDistinct(site, 1, 3, rapid.ID).Draw(t, "mines")
		m.credit, m.options = make([]int, seats), slices.Repeat([]int{len(m.mines)}, seats)
		var sites, rivers, mines []string
		beside := make([][]int, m.sites)
		for a := range m.sites {
			sites = append(sites, fmt.Sprintf(`{"id":%d}`, 3*a))
			for b := max(0, a-4); b < a; b++ {
				if a == 1 || rapid.IntRange(0, 2).Draw(t, "river") < 2 {
					m.holders[pair(a, b)] = nil
					beside[a], beside[b] = append(beside[a], b), append(beside[b], a)
					rivers = append(rivers, string(appendEnds(nil, Ends{int64(3 * a), int64(3 * b)})))
				}
			}
		}
		for _, mine := range m.mines {
			mines = append(mines, fmt.Sprint(3*mine))
		}
		board, err := maps.PunterKind.Parse(fmt.Appendf(nil, `{"sites":[%s],"rivers":[%s],"mines":[%s]}`,
			strings.Join(sites, ","), strings.Join(rivers, ","), strings.Join(mines, ",")))
		if err != nil {
			t.Fatal(err)
		}
		s := start(t, board, rapid.SampledFrom([]string{"all", "options", "splurges", "futures", "none"}).Draw(t, "extensions"), seats)
		m.rules = s.rules
		for seat := range seats {
			mine, target := rapid.SampledFrom(m.mines).Draw(t, "mine"), site.Draw(t, "target")
			s.Declare(seat, fmt.Appendf(nil, `{"futures":[{"source":%d,"target":%d}]}`, 3*mine, 3*target))
			if m.rules.Futures && !slices.Contains(m.mines, target) {
				m.futures[[2]int{seat, mine}] = target
			}
		}
		for seat, ok := s.Next(); ok; seat, ok = s.Next() {
			key, length := rapid.SampledFrom([]string{claim, splurge, option}).Draw(t, "key"), 2
			if key == splurge {
				length = rapid.IntRange(1, 5).Draw(t, "length")
			}
			move, route, next := key, []int{}, site
			for range length {
				at := next.Draw(t, "site")
				move, route = fmt.Sprint(move, " ", 3*at), append(route, at)
				if len(beside[at]) > 0 {
					next = rapid.SampledFrom(beside[at])
				}
			}
			if ruling := s.Play(wire(move)); (ruling.Verdict == game.Legal) != m.play(seat, key, route) {
				t.Fatalf("the model disagrees on %s: %q", move, ruling.Detail)
			}
			if (s.turn == s.Turns() || rapid.Bool().Draw(t, "score")) && !slices.Equal(s.Scores(), m.scores()) {
				t.Fatalf("scores are %v, and the model's %v", s.Scores(), m.scores())
			}
		}
	})
}

// FuzzAnswers reads each line as a ready and as a move. The rulings, played in
// a second game as a replay would be, must be legal and lead to the same state.
func FuzzAnswers(f *testing.F) {
	f.Add(`{"futures":[{"source":10,"target":12},7]}` + "\n" + string(wire("claim 10 11")) + "\n" + string(wire("splurge 10 11 12")))
	f.Add(string(wire("claim 40 39.0")) + "\n" + string(wire("option 39 40")) + "\n" + game.Pass)
	m := row(f)
	f.Fuzz(func(t *testing.T, lines string) {
		s, again := start(t, m, "all", 2), start(t, m, "all", 2)
		for line := range strings.Lines(lines) {
			answer, err := strictjson.Parse([]byte(line))
			seat, more := s.Next()
			if err != nil || !answer.IsObject() || !more {
				continue
			}
			if s.turn < 2 {
				bound := s.Declare(seat, answer).Bound
				if d := again.Declare(seat, bound); string(d.Bound) != string(bound) || d.Dropped != nil {
					t.Fatalf("%s is declared again as %s: %q", bound, d.Bound, d.Dropped)
				}
			}
			first := s.Play(answer)
			if second := again.Play(first.Move); second.Verdict != game.Legal || string(second.Move) != string(first.Move) {
				t.Fatalf("%s is ruled again as %s: %s", first.Move, second.Move, second.Detail)
			}
			if (first.Verdict == game.Legal) != (first.Detail == "") || snapshot(s) != snapshot(again) {
				t.Fatalf("%s (%q) leaves\n%s\nand its ruling leaves\n%s", answer, first.Detail, snapshot(s), snapshot(again))
			}
		}
	})
}
