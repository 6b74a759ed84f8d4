package standings

import (
	"slices"

	"github.com/gavel-judge/gavel/internal/text"
)

// HasPage reports whether an entrant is in the standings, and not excluded.
func (s *Snapshot) HasPage(page int) bool { return s.Rows[s.rowOf[page]].Entrant == page }

// Excluded names the entrants who are left out, or is "".
func (s *Snapshot) Excluded() string {
	if len(s.standings.Excluded) == 0 {
		return ""
	}
	var names []string
	for _, name := range s.standings.Excluded {
		names = append(names, s.cast.Alias(name))
	}
	slices.Sort(names)
	return text.List(names, "and")
}

// ExcludedGames counts their games.
func (s *Snapshot) ExcludedGames() string { return text.Count(s.standings.ExcludedGames, "game") }
