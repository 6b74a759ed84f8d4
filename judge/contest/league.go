package contest

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"os"
	"slices"
	"time"

	"github.com/gavel-judge/gavel/internal/atomicfile"
	"github.com/gavel-judge/gavel/internal/badinput"
	"github.com/gavel-judge/gavel/internal/filelock"
	"github.com/gavel-judge/gavel/internal/text"
)

// rosterLock is held while a league's entrants change, which a run does not prevent.
const rosterLock = ".roster.lock"

// ErrChanged ends the run of a league whose entrants another process has changed.
// Open the folder again, and run it.
var ErrChanged = errors.New("the league's entrants have changed")

// IsRetired reports whether an entrant of a league has stopped playing.
func (s *Spec) IsRetired(entrant int) bool {
	return slices.Contains(s.Retired, s.Entrants[entrant].Name)
}

// Lacking returns how many more entrants a league needs before it can play.
func (s *Spec) Lacking() int { return max(0, s.Players-len(s.Entrants)+len(s.Retired)) }

func (s *Spec) names() (names []string) {
	for _, e := range s.Entrants {
		names = append(names, e.Name)
	}
	return names
}

func (s *Spec) checkRetired() error {
	names := s.names()
	for i, name := range s.Retired {
		if s.Kind != League || slices.Contains(s.Retired[:i], name) {
			return errors.New(`only a league has "retired", which names an entrant once`)
		} else if !slices.Contains(names, name) {
			return badinput.Flagf("retire", "takes the name of one of the league's bots, not %q: choose %s", text.Clip(name, 80), text.Clip(text.List(names, "or"), 1000))
		}
	}
	return nil
}

// leaguePlan has room for every game that a league may play.
func leaguePlan(s *Spec) *plan {
	p := &plan{seed: s.Seed, uneven: true, league: newTableList(s)}
	p.add(stage{rounds: maxGames / s.Players, size: s.Players})
	return p
}

func (f *Folder) storeLeague() error {
	if f.plan.league == nil {
		return nil
	}
	return atomicfile.Write(f.path(tablesFile), fmt.Appendf(nil, "%s%d\n", tablesHeading, tablesFormat), 0o644)
}

func (f *Folder) loadLeague() error {
	if f.plan.league == nil {
		return nil
	}
	return f.plan.league.load(f.path(tablesFile))
}

// specChanged reports whether contest.json has been replaced since Open or Create.
func (f *Folder) specChanged() bool {
	now, err := os.Stat(f.path(specFile))
	return err == nil && f.specInfo != nil && !sameFile(f.specInfo, now)
}

func sameFile(a, b fs.FileInfo) bool { return a.Size() == b.Size() && a.ModTime().Equal(b.ModTime()) }

// lockToGrow keeps out whoever else would change contest.json.
func (f *Folder) lockToGrow() (unlock func(), err error) {
	if f.Spec.Kind != League {
		return f.lock()
	}
	return filelock.Take(f.path(rosterLock), time.Minute)
}

// grownLeague is grown for a league, whose plan does not follow from its entrants.
func (f *Folder) grownLeague(g Growth) (*Folder, error) {
	spec := f.Spec
	if len(g.Entrants) > 0 {
		a := Addition{Time: time.Now().UTC().Truncate(time.Second), Entrants: len(g.Entrants)}
		spec.Additions = append(slices.Clone(spec.Additions), a)
	}
	spec.Entrants, spec.Retired = slices.Concat(spec.Entrants, g.Entrants), slices.Clone(spec.Retired)
	for _, name := range g.Retire {
		if !slices.Contains(spec.Retired, name) {
			spec.Retired = append(spec.Retired, name)
		}
	}
	return newFolder(f.Dir, spec)
}

// rankByElo orders a league's table, in which points say little: the best play
// the most, and mostly against each other.
func (s *Standings) rankByElo() {
	elo := func(at int) float64 { return *cmp.Or(s.Rows[at].Elo, new(math.Inf(-1))) }
	order := make([]int, len(s.Rows))
	for at := range order {
		order[at] = at
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(elo(b), elo(a)) })
	rows, cross, met := make([]Row, len(order)), grid[float64](len(order)), grid[int](len(order))
	for i, from := range order {
		rows[i] = s.Rows[from]
		if rows[i].Rank = i + 1; i > 0 && elo(from) == elo(order[i-1]) {
			rows[i].Rank = rows[i-1].Rank
		}
		for j, other := range order {
			cross[i][j], met[i][j] = s.Cross[from][other], s.Met[from][other]
		}
	}
	s.Rows, s.Cross, s.Met = rows, cross, met
}
