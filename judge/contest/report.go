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
	// ByKey has a part for each value of the key By, or for each range of values.
	By    string `json:"by,omitempty"`
	ByKey []Part `json:"by_key,omitempty"`
	// WorstLosses holds up to five of A's losses, by the widest margin first.
	WorstLosses []Defeat `json:"worst_losses"`
	// With one seat, Cases lists up to 1,000 cases, those in which B is furthest behind
	// first, and Relative is as in the standings, for A and then B.
	Cases    []Case    `json:"cases,omitempty"`
	Relative []float64 `json:"relative,omitempty"`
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

func (p *Part) close(distinct int) {
	p.Margin /= float64(max(1, p.Games))
	p.Estimate = sampleOf(p.Pairs, distinct).Estimate()
}

// A reportBuilder makes a Report from a match's games, in plan order.
type reportBuilder struct {
	*Report
	folder  *Folder
	conduct *conductCounter
	seen    pairSet
	cases   caseList
	defeats defeatList
	// slicer is nil unless the report is sliced by a key.
	slicer *slicer
	// distinct counts each part's pairs that repeat no other.
	distinct map[*Part]int
	// first is the latest game that may open a pair.
	first      Outcome
	firstTurns turnSummary
}

// Report derives a match's report from its index, and from the replays that it lacks.
func (f *Folder) Report() (*Report, error) { return f.ReportBy("") }

// ReportBy is Report, sliced by a key unless that is "". A key is one of the
// referee's stats, or else a property of the map, or else of the rules; "referee.",
// "map." or "rules." before it says which. A list counts as its length. If no game
// has the key, the report is returned unsliced, with an error.
func (f *Folder) ReportBy(key string) (*Report, error) {
	s := &f.Spec
	if s.Kind != Match {
		return nil, errors.New("only a match has a report")
	}
	r := newReport(f)
	b := &reportBuilder{Report: r, folder: f, conduct: newConductCounter(s), seen: pairSet{}, distinct: map[*Part]int{}}
	if key != "" {
		b.slicer = newSlicer(key)
	}
	t, err := f.tallyBehind(b.addGame)
	if err != nil {
		return nil, err
	}
	if t.pairs != nil {
		r.SPRT = new(t.pairs.test)
	}
	if t.testOver() {
		r.Planned = r.Games
	}
	r.Distinct, r.Bots = len(b.seen), b.conduct.conduct()
	r.close(r.Distinct)
	for _, parts := range [][]Part{r.ByMap, r.BySeat, r.ByVariant} {
		for i := range parts {
			parts[i].close(b.distinct[&parts[i]])
		}
	}
	if b.cases.count > 0 {
		b.cases.report(r)
	}
	r.LOS, r.Verdict = r.sample().LOS(), r.verdict(s, b.conduct.neverMoved())
	if r.WorstLosses = b.defeats.defeats(); b.slicer == nil || r.Games == 0 {
		return r, nil
	}
	if err = b.slicer.unknownKey(); err == nil {
		r.By, r.ByKey = key, b.slicer.parts()
	}
	return r, err
}

func (r *Report) sample() rating.Sample { return sampleOf(r.Pairs, r.Distinct) }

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

func (b *reportBuilder) addGame(o Outcome, turns turnSummary) (err error) {
	if o.Index%2 == 0 || b.first.Result == nil || b.first.Index != o.Index-1 {
		b.first, b.firstTurns = o, turns
		return nil
	}
	p := pair{b.first, o}
	var hashes [2]gameHash
	var levels [2]level
	for i, turns := range []turnSummary{b.firstTurns, turns} {
		if len(turns) == 0 {
			if turns, err = b.folder.readTurns(p[i]); err != nil {
				return err
			}
		}
		b.conduct.add(p[i], turns)
		if hashes[i] = turns.hash(); b.slicer != nil {
			header, err := b.folder.Header(p[i])
			if err != nil {
				return err
			}
			levels[i] = b.slicer.levelOf(b.folder.Spec.factsOf(p[i].Round, header, p[i].Result.Stats))
		}
	}
	duels, isNew := p.duels(&b.folder.Spec), b.seen.add(hashes)
	b.addPair(p, duels, isNew)
	b.defeats.add(b.folder, p, duels, hashes)
	if b.slicer != nil {
		b.slicer.pairs = append(b.slicer.pairs, slicedPair{levels, duels, isNew})
	}
	return nil
}

func (b *reportBuilder) addPair(p pair, duels [2]duel, isNew bool) {
	s := &b.folder.Spec
	if s.solo() {
		b.cases.add(b.folder, p)
	}
	mapAt, variantAt := s.Settings.Pick(p[0].Round)
	parts := []*Part{&b.Part, &b.ByMap[mapAt], &b.ByVariant[variantAt]}
	if s.hasField() {
		parts = append(parts, &b.BySeat[duels[0].seat])
	} else {
		for _, d := range duels {
			b.BySeat[d.seat].add(d)
		}
	}
	for _, part := range parts {
		if part.add(duels[:]...); isNew {
			b.distinct[part]++
		}
	}
}
