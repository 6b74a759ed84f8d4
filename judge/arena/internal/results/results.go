// Package results derives what an arena shows: standings, lists of games,
// replays as each user may see them, and the organiser's export.
package results

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/gavel-judge/gavel/judge/arena/internal/api"
	"github.com/gavel-judge/gavel/judge/arena/internal/store"
	"github.com/gavel-judge/gavel/judge/bot"
	"github.com/gavel-judge/gavel/judge/contest"
	"github.com/gavel-judge/gavel/judge/replay"
)

// A Table is one of a section's two competitions.
type Table string

// The tables.
const (
	Ladder Table = "ladder"
	Finale Table = "finale"
)

// Current returns the finale once it has begun, and the ladder until then.
func Current(c *store.Section) Table {
	if c.Finale.Folder != "" {
		return Finale
	}
	return Ladder
}

// Results is safe for concurrent use. What it returns must not be changed.
type Results struct {
	store     *store.Store
	standings cache[*contest.Standings]
	games     cache[[]api.GameSummary]

	mu      sync.Mutex
	finales map[int64]*contest.Folder
}

// New returns the results in a store.
func New(s *store.Store) *Results { return &Results{store: s, finales: map[int64]*contest.Folder{}} }

// A cache keeps what is slow to derive, so that however many people watch,
// deriving it takes about a twentieth of a core.
type cache[T any] struct {
	mu    sync.Mutex
	items map[cacheKey]cached[T]
}

type cacheKey struct {
	section, finale int64
	table           Table
	finished        bool
	excluded        string
}

type cached[T any] struct {
	value T
	until time.Time
}

func (c *cache[T]) get(section *store.Section, table Table, derive func() (T, error)) (T, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	key := cacheKey{section.ID, section.Finale.ID, table, !section.Finale.Finished.IsZero(), strings.Join(section.Excluded, "\n")}
	start := time.Now()
	if item, ok := c.items[key]; ok && (start.Before(item.until) || key.finished && table == Finale) {
		return item.value, nil
	}
	value, err := derive()
	if err == nil {
		if c.items == nil {
			c.items = map[cacheKey]cached[T]{}
		}
		c.items[key] = cached[T]{value, start.Add(min(20*time.Since(start), time.Minute))}
	}
	return value, err
}

// Finale returns a finale's contest, by its id: always the same Folder.
func (r *Results) Finale(id int64) (*contest.Folder, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if folder := r.finales[id]; folder != nil {
		return folder, nil
	}
	name, err := r.store.FinaleFolder(id)
	if errors.Is(err, store.ErrNotFound) {
		return nil, store.NotFound("that finale has not begun")
	} else if err != nil {
		return nil, err
	}
	folder, err := contest.Open(r.store.FinalePath(name))
	if err != nil {
		return nil, asServerError(err)
	}
	r.finales[id] = folder
	return folder, nil
}

// asServerError removes the mark of bad input from a contest folder's error. The
// visitor is not to blame, and must not see the message, which names the arena's files.
func asServerError(err error) error {
	if err == nil {
		return nil
	}
	return errors.New(err.Error())
}

// Standings returns a section's table.
func (r *Results) Standings(c *store.Section, table Table) (*contest.Standings, error) {
	return r.standings.get(c, table, func() (*contest.Standings, error) {
		if table == Ladder {
			return r.ladder(c.ID)
		}
		folder, err := r.Finale(c.Finale.ID)
		if err != nil {
			return nil, err
		}
		if folder, err = Ranked(folder, c); folder == nil {
			return &contest.Standings{Rows: []contest.Row{}}, err
		}
		standings, err := folder.Standings()
		return standings, asServerError(err)
	})
}

// Ranked returns a finale without the games of the section's excluded entrants,
// or nil if that leaves nobody.
func Ranked(folder *contest.Folder, c *store.Section) (*contest.Folder, error) {
	var names []string
	for _, e := range folder.Spec.Entrants {
		if slices.Contains(c.Excluded, e.Name) {
			names = append(names, e.Name)
		}
	}
	if len(names) == len(folder.Spec.Entrants) {
		return nil, nil
	}
	view, err := folder.Excluding(names...)
	return view, asServerError(err)
}

// playing holds the ids of the submissions that play, and 0 for the bundled bots.
type playing map[int64]bool

func playingOf(entries []store.Submission) playing {
	ids := playing{0: true}
	for _, e := range entries {
		ids[e.ID] = true
	}
	return ids
}

func (p playing) counts(g store.LadderGame) bool {
	return !slices.ContainsFunc(g.Seats, func(s store.Seat) bool { return !p[s.Submission] })
}

// ladder rates the entries that play now, by their games against each other
// and the bundled bots.
func (r *Results) ladder(section int64) (*contest.Standings, error) {
	entries, errEntries := r.store.Entries(section)
	games, errGames := r.store.LadderGames(section)
	if err := errors.Join(errEntries, errGames); err != nil || len(entries) == 0 {
		return &contest.Standings{Rows: []contest.Row{}}, err
	}
	spec := &contest.Spec{Players: 2}
	places, playing := map[string]int{}, playingOf(entries)
	place := func(name string) int {
		if _, known := places[name]; !known {
			places[name], spec.Entrants = len(spec.Entrants), append(spec.Entrants, bot.Bot{Name: name})
		}
		return places[name]
	}
	for _, e := range entries {
		place(e.Entrant)
	}
	var outcomes []contest.Outcome
	for _, g := range games {
		if !playing.counts(g) {
			continue
		}
		summary := ladderGame(g)
		o := contest.Outcome{Result: &replay.Result{Scores: summary.Scores, Ranks: summary.Ranks, Faults: summary.Faults}}
		for _, seat := range g.Seats {
			o.Entrants = append(o.Entrants, place(seat.Name))
		}
		spec.Players = len(g.Seats)
		outcomes = append(outcomes, o)
	}
	s := contest.Tabulate(spec, outcomes)
	return &contest.Standings{Games: len(outcomes), Rows: byElo(s.Rows)}, nil
}

// byElo ranks by rating, since on a ladder points depend on how often one has played, and whom.
func byElo(rows []contest.Row) []contest.Row {
	elo := func(row contest.Row) float64 { return *cmp.Or(row.Elo, new(math.Inf(-1))) }
	slices.SortStableFunc(rows, func(a, b contest.Row) int { return cmp.Compare(elo(b), elo(a)) })
	for i := range rows {
		if rows[i].Rank = i + 1; i > 0 && elo(rows[i]) == elo(rows[i-1]) {
			rows[i].Rank = rows[i-1].Rank
		}
	}
	return rows
}

func ladderGame(g store.LadderGame) api.GameSummary {
	summary := api.GameSummary{ID: fmt.Sprintf("%s-%d", Ladder, g.ID)}
	for _, seat := range g.Seats {
		summary.Players = append(summary.Players, seat.Name)
		summary.Scores = append(summary.Scores, seat.Score)
		summary.Ranks = append(summary.Ranks, seat.Rank)
		summary.Faults = append(summary.Faults, seat.Faults)
		summary.Submissions = append(summary.Submissions, seat.Submission)
	}
	return summary
}

// Games returns the finished games that have a replay, the oldest first.
func (r *Results) Games(c *store.Section, table Table) ([]api.GameSummary, error) {
	return r.games.get(c, table, func() (list []api.GameSummary, err error) {
		if table == Finale {
			return r.finaleGames(c)
		}
		entries, errEntries := r.store.Entries(c.ID)
		games, errGames := r.store.LadderGames(c.ID)
		playing := playingOf(entries)
		for _, g := range games {
			if g.Kept {
				summary := ladderGame(g)
				summary.Counts = playing.counts(g)
				list = append(list, summary)
			}
		}
		return list, errors.Join(errEntries, errGames)
	})
}

func (r *Results) finaleGames(c *store.Section) (list []api.GameSummary, err error) {
	id := c.Finale.ID
	folder, err := r.Finale(id)
	if err != nil {
		return nil, err
	}
	err = folder.Outcomes(func(o contest.Outcome) error {
		g := api.GameSummary{ID: fmt.Sprintf("%s-%d-%d", Finale, id, o.Index), Scores: o.Result.Scores, Ranks: o.Result.Ranks, Faults: o.Result.Faults}
		for _, e := range o.Entrants {
			g.Players = append(g.Players, folder.Spec.Entrants[e].Name)
		}
		g.Counts = !slices.ContainsFunc(g.Players, func(name string) bool { return slices.Contains(c.Excluded, name) })
		list = append(list, g)
		return nil
	})
	return list, asServerError(err)
}
