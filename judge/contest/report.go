package contest

import (
	"errors"
	"strconv"

	"github.com/gavel-judge/gavel/judge/rating"
)

// A Report is what a match shows, from the side of A, the first entrant. It
// counts whole pairs of games only.
type Report struct {
	A       string `json:"a"`
	B       string `json:"b"`
	Seed    int64  `json:"seed"`
	Planned int    `json:"planned"`
	Part
	// LOS is the likelihood that A is the stronger. It is nil if the pairs
	// show no spread.
	LOS  *float64 `json:"los"`
	SPRT *Test    `json:"sprt"`
	// Distinct counts the pairs that do not repeat another, move for move.
	Distinct int `json:"distinct_pairs"`
	// Verdict says in a sentence or two what may be concluded.
	Verdict string `json:"verdict"`

	ByMap     []Part `json:"by_map"`
	BySeat    []Part `json:"by_seat"`
	ByVariant []Part `json:"by_variant"`
	// Bots is by entrant.
	Bots []Conduct `json:"bots"`
}

// A Part is A's results in some of a match's games.
type Part struct {
	Name   string `json:"name,omitempty"`
	Games  int    `json:"games"`
	Wins   int    `json:"wins"`
	Draws  int    `json:"draws"`
	Losses int    `json:"losses"`
	// Pairs is empty, and so there is no Estimate, where the part splits pairs.
	Pairs rating.Pairs `json:"pairs"`
	rating.Estimate
	// Margin is the mean of A's score less B's.
	Margin float64 `json:"margin"`
}

func (p *Part) add(duels ...duel) {
	halves := 0
	for _, d := range duels {
		p.Games++
		p.Margin += float64(d.margin)
		halves += d.halves
		switch d.halves {
		case 0:
			p.Losses++
		case 1:
			p.Draws++
		default:
			p.Wins++
		}
	}
	if len(duels) == len(pair{}) {
		p.Pairs[halves]++
	}
}

func (p *Part) close() {
	p.Margin /= float64(max(1, p.Games))
	p.Estimate = p.Pairs.Estimate()
}

// Report reads a match's replays in full, for their turn times.
func (f *Folder) Report() (*Report, error) {
	s := &f.Spec
	if s.Kind != Match {
		return nil, errors.New("only a match has a report")
	}
	r := newReport(f)
	study := newStudy(f)
	var distinct rating.Pairs
	var first Outcome
	t, err := f.tally(func(o Outcome) error {
		if o.Index%2 == 0 || first.Result == nil || first.Index != o.Index-1 {
			first = o
			return nil
		}
		p := pair{first, o}
		duels := p.duels(s.hasField())
		r.count(s, o.Round, duels)
		isNew, err := study.add(p)
		if isNew {
			distinct[duels[0].halves+duels[1].halves]++
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	if t.pairs != nil {
		r.SPRT = new(t.pairs.test)
	}
	if t.decided() {
		r.Planned = r.Games
	}
	r.close()
	for _, parts := range [][]Part{r.ByMap, r.BySeat, r.ByVariant} {
		for i := range parts {
			parts[i].close()
		}
	}
	r.LOS, r.Distinct, r.Bots = r.Pairs.LOS(), distinct.Count(), study.conduct()
	if r.SPRT != nil && r.repetitive() {
		r.SPRT.LLR, r.SPRT.Verdict = s.SPRT.Test(distinct)
	}
	r.Verdict = r.verdict(distinct)
	return r, nil
}

func newReport(f *Folder) *Report {
	s := &f.Spec
	r := &Report{A: s.Entrants[0].Name, B: s.Entrants[1].Name, Seed: s.Seed, Planned: f.Planned()}
	for _, m := range s.Settings.Maps {
		r.ByMap = append(r.ByMap, Part{Name: m.Name})
	}
	for _, v := range s.Settings.Variants {
		r.ByVariant = append(r.ByVariant, Part{Name: v.Name})
	}
	for seat := range s.Players {
		r.BySeat = append(r.BySeat, Part{Name: "seat " + strconv.Itoa(seat)})
	}
	return r
}

func (r *Report) count(s *Spec, round int, duels [2]duel) {
	mapAt, variantAt := s.Settings.Pick(round)
	r.add(duels[:]...)
	r.ByMap[mapAt].add(duels[:]...)
	r.ByVariant[variantAt].add(duels[:]...)
	if s.hasField() {
		r.BySeat[duels[0].seat].add(duels[:]...)
		return
	}
	for _, d := range duels {
		r.BySeat[d.seat].add(d)
	}
}
