package standings

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gavel-judge/gavel/judge/contest"
)

const (
	// mostInTree is the most ties that are legible in one column on a projector,
	// and mostInGrid the most that are legible on its whole screen.
	mostInTree = 16
	mostInGrid = 48
	// mostNext is the most ties that are named in a sentence.
	mostNext = 8
)

// A Bracket is a knockout's ties, by round.
type Bracket struct {
	Rounds []Round
	Rule   string
	// Winner is nil until the final is decided. Next then holds some of the ties
	// of the round Current that are still open, and MoreNext counts the others.
	Winner   *Contender
	Current  string
	Next     []Tie
	MoreNext int
	// Grid says that Rounds holds only open ties of the current round.
	Grid bool

	current int
}

// A Round is a column of a Bracket.
type Round struct {
	Name string
	Ties []Tie
}

// A Tie is two sides, or one with a bye.
type Tie struct {
	Sides []Contender
	// Open says that it is in the current round, and not decided.
	Open, Bye, Begun bool
	Remark           string
	// Link leads to its games, or else to a side's page. It is "" if neither has one.
	Link string
}

// A Contender is an entrant in a Tie. It has no Name until the tie before is decided.
type Contender struct {
	Name  string
	Label Label
	// Entrant is its page's number. Seed is 0 under aliases.
	Entrant, Seed       int
	Points              float64
	Won, Lost, Excluded bool
}

// IsKnockout reports whether the ranking is by the round reached.
func (s *Snapshot) IsKnockout() bool { return s.standings.Bracket != nil }

// Bracket returns nil for any format but a knockout.
func (s *Snapshot) Bracket() *Bracket {
	from := s.standings.Bracket
	if from == nil {
		return nil
	}
	b, labels := &Bracket{Rule: from.Rule, current: from.Current}, labelsOf(s.cast.Names)
	for i, round := range from.Rounds {
		shown := Round{Name: strings.ToUpper(round.Name[:1]) + round.Name[1:]}
		for _, t := range round.Ties {
			shown.Ties = append(shown.Ties, s.newTie(t, i == from.Current, labels))
		}
		b.Rounds = append(b.Rounds, shown)
	}
	if s.cast.Anonymous {
		b.orderByPage(len(b.Rounds)-1, 0)
	}
	if from.Winner != "" {
		final := b.Rounds[len(b.Rounds)-1].Ties[0].Sides
		b.Winner = &final[slices.IndexFunc(final, func(side Contender) bool { return side.Won })]
		return b
	}
	open := b.openTies()
	b.Current, b.Next, b.MoreNext = from.Rounds[from.Current].Name, open[:min(len(open), mostNext)], max(0, len(open)-mostNext)
	return b
}

func (b *Bracket) openTies() []Tie {
	return slices.DeleteFunc(slices.Clone(b.Rounds[b.current].Ties), func(t Tie) bool { return !t.Open })
}

func (s *Snapshot) newTie(t contest.Tie, current bool, labels []Label) Tie {
	tie := Tie{Sides: make([]Contender, 2), Open: current && t.Winner == "", Bye: t.By == contest.ByBye, Begun: t.Games > 0, Remark: t.Remark()}
	for i, from := range t.Sides {
		page, known := s.cast.Find(from.Name)
		if !known {
			continue
		}
		tie.Sides[i] = Contender{
			Name: s.cast.Names[page], Label: labels[page], Entrant: page, Seed: from.Seed, Points: from.Points,
			Won: t.Winner == from.Name, Lost: t.Winner != from.Name && t.Winner != "", Excluded: !s.HasPage(page),
		}
		if s.cast.Anonymous {
			tie.Sides[i].Seed = 0
		}
	}
	if tie.Bye {
		tie.Sides = tie.Sides[:1]
	}
	tie.Link = tie.link()
	return tie
}

func (t Tie) link() string {
	var pages []int
	for _, side := range t.Sides {
		if side.Name != "" && !side.Excluded {
			pages = append(pages, side.Entrant)
		}
	}
	slices.Sort(pages) // Under aliases, the order of the sides would reveal their seeds.
	switch {
	case len(pages) == 0:
		return ""
	case len(pages) == 2 && t.Begun:
		return fmt.Sprintf("entrants/%d.html#vs-%d", pages[0], pages[1])
	}
	return fmt.Sprintf("entrants/%d.html", pages[0])
}

// orderByPage orders the two sides of a tie, and of all the ties that lead to it,
// by their lowest page numbers, and returns the lowest. The real order of the draw
// would reveal the seeds, and so the order of entry.
func (b *Bracket) orderByPage(round, at int) (lowest int) {
	sides := b.Rounds[round].Ties[at].Sides
	first, second := sides[0].Entrant, sides[len(sides)-1].Entrant
	if round > 0 {
		first, second = b.orderByPage(round-1, 2*at), b.orderByPage(round-1, 2*at+1)
	}
	if second < first {
		slices.Reverse(sides)
		for earlier, half := round-1, 1; earlier >= 0; earlier, half = earlier-1, 2*half {
			ties := b.Rounds[earlier].Ties[2*at*half:][:2*half]
			copy(ties, slices.Concat(ties[half:], ties[:half]))
		}
	}
	return min(first, second)
}

// Projected returns as much of the bracket as fits a projector: the rounds from
// the one just played, or while those are too large, the open ties. At the end it
// has the last four rounds.
func (b *Bracket) Projected() *Bracket {
	shown := *b
	if b.Winner == nil && len(b.Rounds[b.current].Ties) > mostInTree {
		open := b.openTies()
		shown.Grid, shown.Rounds = true, []Round{{b.Rounds[b.current].Name, open[:min(len(open), mostInGrid)]}}
		shown.Next, shown.MoreNext = nil, max(0, len(open)-mostInGrid)
		return &shown
	}
	first := slices.IndexFunc(b.Rounds, func(r Round) bool { return len(r.Ties) <= mostInTree/2 })
	if b.Winner == nil {
		first = min(max(first, b.current-1), b.current)
	}
	shown.Rounds = b.Rounds[first:]
	return &shown
}
