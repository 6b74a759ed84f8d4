package standings

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/gavel-judge/gavel/judge/contest"
	"github.com/gavel-judge/gavel/judge/rating"
)

// A Match is a match's report, with its breakdowns on one scale.
type Match struct {
	*contest.Report
	Total   Part
	Groups  []Group
	Conduct []Conduct
	// ByMaps holds the games. A match with one seat has Cases and Shares instead.
	ByMaps []MapGames
	Cases  []Case
	Shares []Share
}

// A Group is a match's results split one way.
type Group struct {
	By    string
	Parts []Part
}

// A Part is a line of a Group.
type Part struct {
	contest.Part
	Rating Interval
	// Anchor is the id of the section that lists its games, or "".
	Anchor string
}

// MeanMargin is Margin for the format "signed".
func (p Part) MeanMargin() *float64 { return &p.Margin }

// Taken is A's points out of the games.
func (p Part) Taken() Cell { return Cell{Points: float64(p.Wins) + float64(p.Draws)/2, Met: p.Games} }

// Conduct is an entrant's time and faults.
type Conduct struct {
	contest.Conduct
	Page int
}

// MapGames are the games on one map: A's, and with a field B's too.
type MapGames struct {
	Name, Anchor string
	Sides        []Side
}

// A Side is one entrant's games.
type Side struct {
	Name   string
	Played []GameResult
}

// A Case is a round of a match with one seat.
type Case struct {
	Name  string
	A, B  int64
	Lead  *float64
	Pages [2]int
	// Kept says which of the games have a page.
	Kept [2]bool
}

// A Share is an entrant's relative score.
type Share struct {
	Name  string
	Share *float64
}

func (s *Snapshot) newMatch(r *contest.Report) (*Match, error) {
	m := &Match{Report: r}
	var names []string
	for page, conduct := range r.Bots {
		names, conduct.Name = append(names, conduct.Name), s.cast.Names[page]
		m.Conduct = append(m.Conduct, Conduct{conduct, page})
	}
	if s.cast.Anonymous {
		r.A, r.B, r.Verdict = s.cast.Names[0], s.cast.Names[1], s.cast.Disguiser(names)(r.Verdict)
	}
	if s.Solo() {
		m.addGroups(nil)
		return m, s.addCases(m)
	}
	m.addGroups(s.maps)
	return m, s.addGames(m)
}

func mapAnchor(mapAt int) string { return fmt.Sprint("map-", mapAt) }

func (m *Match) addGroups(mapNames []string) {
	all := slices.Concat([]contest.Part{m.Part}, m.ByMap, m.BySeat, m.ByVariant)
	var estimates []rating.Estimate
	for _, part := range all {
		estimates = append(estimates, part.Estimate)
	}
	var parts []Part
	for i, interval := range scale(estimates) {
		parts = append(parts, Part{Part: all[i], Rating: withSweep(interval, all[i])})
	}
	take := func(count int) (taken []Part) {
		taken, parts = parts[:count], parts[count:]
		return taken
	}
	m.Total = take(1)[0]
	m.Total.Name = "All games"
	groups := []Group{{"Map", take(len(m.ByMap))}, {"Seat", take(len(m.BySeat))}, {"Rules", take(len(m.ByVariant))}}
	for i, name := range mapNames {
		if part := &groups[0].Parts[i]; part.Games > 0 {
			part.Name, part.Anchor = name, mapAnchor(i)
		}
	}
	m.Groups = slices.DeleteFunc(groups, func(g Group) bool { return len(g.Parts) < 2 })
}

// withSweep handles a part in which one side won every game. Such a part has no
// finite Elo, so it is drawn at the winner's end of the scale.
func withSweep(i Interval, p contest.Part) Interval {
	const stub = 6 // percent of the scale
	switch {
	case i.Elo != nil || p.Games == 0:
	case p.Losses == p.Games:
		if i.Beyond = "all lost"; i.High == nil {
			i.To = stub
		}
	case p.Wins == p.Games:
		if i.Beyond = "all won"; i.Low == nil {
			i.From = 100 - stub
		}
	}
	return i
}

func (s *Snapshot) addGames(m *Match) error {
	for mapAt, name := range s.maps {
		m.ByMaps = append(m.ByMaps, MapGames{Name: name, Anchor: mapAnchor(mapAt)})
	}
	for page := 0; page == 0 || page == 1 && s.HasField(); page++ {
		e, err := s.Entrant(page)
		if err != nil {
			return err
		}
		played := map[int][]GameResult{}
		for _, g := range e.Played {
			played[g.mapAt] = append(played[g.mapAt], g)
		}
		for mapAt, games := range played {
			m.ByMaps[mapAt].Sides = append(m.ByMaps[mapAt].Sides, Side{e.Name, games})
		}
	}
	m.ByMaps = slices.DeleteFunc(m.ByMaps, func(g MapGames) bool { return g.Sides == nil })
	return nil
}

func (s *Snapshot) addCases(m *Match) error {
	games, err := s.Finished()
	pages := map[string]int{}
	for _, g := range games {
		pages[s.folder.ReplayPath(g.Index)] = g.Page
	}
	for _, c := range m.Report.Cases {
		name := cmp.Or(c.Map, fmt.Sprint("round ", c.Round))
		m.Cases = append(m.Cases, Case{name, c.A, c.B, &c.Lead, [2]int{pages[c.Replays[0]], pages[c.Replays[1]]}, [2]bool{c.Replays[0] != "", c.Replays[1] != ""}})
	}
	for page, share := range m.Relative {
		m.Shares = append(m.Shares, Share{s.cast.Names[page], &share})
	}
	return err
}

// TestOutcome says in two words how the sequential test stands.
func (m *Match) TestOutcome() string {
	return cmp.Or(map[rating.Verdict]string{rating.H1: "Test passed", rating.H0: "Test failed"}[m.SPRT.Verdict], "Test undecided")
}

// TestMeaning explains TestOutcome in a sentence.
func (m *Match) TestMeaning() string {
	t := m.SPRT
	likelier, other := t.Elo1, t.Elo0
	switch t.Verdict {
	case rating.H0:
		likelier, other = other, likelier
	case rating.H1:
	default:
		return fmt.Sprintf("The games do not show whether the lead of %s is nearer %g Elo or %g.", m.A, t.Elo1, t.Elo0)
	}
	return fmt.Sprintf("The lead of %s is nearer %g Elo than %g (%s).", m.A, likelier, other, t.Verdict)
}
