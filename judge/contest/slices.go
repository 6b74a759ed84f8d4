package contest

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/gavel-judge/gavel/internal/badinput"
	"github.com/gavel-judge/gavel/internal/facts"
	"github.com/gavel-judge/gavel/internal/strictjson"
	"github.com/gavel-judge/gavel/internal/text"
	"github.com/gavel-judge/gavel/judge"
	"github.com/gavel-judge/gavel/judge/replay"
)

const (
	// mostSlices is how many numbers get a part each. More are put in ranges.
	mostSlices = 12
	ranges     = 6
	// mostKeys bounds the keys that are offered in place of an unknown one.
	mostKeys = 30
)

// A level is a game's value for the key that a report is sliced by.
type level struct {
	kind   levelKind
	number float64
	word   string
}

// A levelKind orders the parts.
type levelKind int

const (
	numeric levelKind = iota
	worded
	absent
)

func compareLevels(a, b level) int {
	return cmp.Or(cmp.Compare(a.kind, b.kind), cmp.Compare(a.number, b.number), cmp.Compare(a.word, b.word))
}

func (l level) String() string {
	if l.kind == numeric {
		return strconv.FormatFloat(l.number, 'g', 12, 64)
	}
	return l.word
}

// A slicer sorts a match's games by their value for a key.
type slicer struct {
	key   string
	pairs []slicedPair
	// found is set once a game has had the key. Until then, others holds those that they had.
	found  bool
	others map[string]bool
}

type slicedPair struct {
	levels [2]level
	duels  [2]duel
	isNew  bool
}

func newSlicer(key string) *slicer { return &slicer{key: key, others: map[string]bool{}} }

// factsOf returns what a round's game can be sliced by.
func (s *Spec) factsOf(round int, h *replay.Header, stats map[string]float64) facts.Set {
	set := facts.Set{}
	mapAt, _ := s.Settings.Pick(round)
	_, parameters, _ := strings.Cut(s.Settings.Maps[mapAt].Generator, ":")
	for parameter := range strings.SplitSeq(parameters, ",") {
		if name, value, ok := strings.Cut(parameter, "="); ok {
			set["map."+name] = strictjson.Value(value)
		}
	}
	set.Add("map", strictjson.Value(h.Map))
	set.Add("rules", strictjson.Value(h.Rules))
	set.AddNumbers("referee", stats)
	return set
}

func (s *slicer) levelOf(set facts.Set) level {
	for _, name := range []string{s.key, "referee." + strings.TrimPrefix(s.key, "stats."), "map." + s.key, "rules." + s.key} {
		v, ok := set[name]
		if !ok {
			continue
		}
		s.found = true
		if number, ok := v.Float(); ok {
			return level{number: number}
		} else if word, ok := v.Text(); ok {
			return level{kind: worded, word: word}
		}
		return level{kind: worded, word: string(v)}
	}
	for _, name := range slices.Sorted(maps.Keys(set)) {
		if len(s.others) < mostKeys {
			s.others[name] = true
		}
	}
	return level{kind: absent, word: "not given"}
}

// unknownKey returns nil if some game has had the key.
func (s *slicer) unknownKey() error {
	if s.found {
		return nil
	}
	offer := "they have nothing to slice by"
	if len(s.others) > 0 {
		offer = "choose " + text.List(slices.Sorted(maps.Keys(s.others)), "or")
	}
	return badinput.Flagf("by", "%q is not in these games' maps, rules or referee's stats: %s", text.Clip(s.key, 80), offer)
}

// CheckKey refuses a key that ReportBy would, if that can be told before a game.
// What a game's own referee will say cannot.
func (s *Spec) CheckKey(key string) error {
	if s.Settings.Info != nil && !strings.HasPrefix(key, "map.") && !strings.HasPrefix(key, "rules.") {
		return nil
	}
	dealer, err := judge.NewDealer(s.Settings, cmp.Or(s.Players, s.Settings.UsualSeats()))
	if err != nil {
		return badinput.Mark(err)
	}
	by := newSlicer(key)
	for round := 0; round < s.Settings.Cycle() && !by.found; round++ {
		deal, err := dealer.Deal(round, 0)
		if err != nil {
			return badinput.Mark(err)
		}
		by.levelOf(s.factsOf(round, &replay.Header{Map: deal.Board.Map().JSON(), Rules: deal.Variant.Rules}, nil))
	}
	return by.unknownKey()
}

// groups returns a part for each level, or for each range of numbers if there
// are many, and the part that each level belongs to.
func (s *slicer) groups() ([]Part, map[level]int) {
	games, numbers, numbered := map[level]int{}, 0, 0
	for _, p := range s.pairs {
		for _, l := range p.levels {
			if games[l]++; l.kind == numeric && games[l] == 1 {
				numbers++
			}
			if l.kind == numeric {
				numbered++
			}
		}
	}
	var parts []Part
	var first level
	partOf, held := map[level]int{}, 0
	for i, l := range slices.SortedFunc(maps.Keys(games), compareLevels) {
		if i > 0 && l.kind == numeric && numbers > mostSlices && held*ranges < numbered*len(parts) {
			parts[len(parts)-1].Name = fmt.Sprintf("%v to %v", first, l)
		} else {
			parts, first = append(parts, Part{Name: l.String()}), l
		}
		partOf[l], held = len(parts)-1, held+games[l]
	}
	return parts, partOf
}

func (s *slicer) parts() []Part {
	parts, partOf := s.groups()
	distinct, split := make([]int, len(parts)), make([]bool, len(parts))
	for _, p := range s.pairs {
		a, b := partOf[p.levels[0]], partOf[p.levels[1]]
		if a != b {
			parts[a].add(p.duels[0])
			parts[b].add(p.duels[1])
			split[a], split[b] = true, true
		} else if parts[a].add(p.duels[:]...); p.isNew {
			distinct[a]++
		}
	}
	for i := range parts {
		// The pairs that stayed together are no fair sample of such a part.
		if split[i] {
			clear(parts[i].Pairs[:])
		}
		parts[i].close(min(distinct[i], parts[i].Pairs.Count()))
	}
	return parts
}
