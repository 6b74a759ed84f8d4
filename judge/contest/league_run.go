package contest

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/gavel-judge/gavel/internal/badinput"
	"github.com/gavel-judge/gavel/internal/text"
	"github.com/gavel-judge/gavel/judge"
	"github.com/gavel-judge/gavel/judge/internal/matchmaker"
)

const (
	// A league's first entrants place each other. A later one gets more games
	// before it counts as placed, since the others have had so many.
	founderGames  = 20
	newcomerGames = 60
	// rosterPoll is how soon a run notices that another process has changed the entrants.
	rosterPoll = 100 * time.Millisecond
)

// A leagueRun is what a run of a league knows beside its tally: the results as
// the matchmaker may see them, which is in the order of the tables, and late.
type leagueRun struct {
	*tableList
	spec  *Spec
	field *matchmaker.Field
	file  *os.File
	// base is the first table of the newest entrant. The lag starts afresh there.
	base int
	// recorded is how many games, from the first, the field has or never will.
	// waiting holds the finished games after those.
	recorded int
	waiting  map[int]Outcome
	// played holds, with one seat, the recorded games of each case.
	played map[int][]Outcome
}

// openLeague seats the matchmaker's field as the stored tables have.
func (r *run) openLeague() error {
	if r.plan.league == nil {
		return nil
	}
	if err := r.loadLeague(); r.specChanged() {
		return ErrChanged
	} else if err != nil {
		return badinput.Mark(err)
	}
	s := &r.Spec
	l := &leagueRun{tableList: r.plan.league, spec: s, waiting: map[int]Outcome{}, played: map[int][]Outcome{}}
	if l.field = matchmaker.New(len(s.Entrants), s.Players); s.solo() {
		l.field = matchmaker.New(len(s.Entrants), len(s.Entrants))
	}
	founders, _ := s.beginning()
	for e := range s.Entrants {
		if l.field.Players[e] = (matchmaker.Player{Due: founderGames, Out: s.IsRetired(e)}); e >= founders {
			l.field.Players[e].Due = newcomerGames
		}
	}
	seated := l.games() / l.seats
	l.base = seated
	for n := range seated {
		table, _ := l.at(n)
		if l.expect(table); slices.Max(table) >= len(s.Entrants)-s.lastAdded() {
			l.base = min(l.base, n)
		}
	}
	r.league = l
	return nil
}

// lastAdded returns how many entrants came in the latest addition, or at the start.
func (s *Spec) lastAdded() int {
	if len(s.Additions) == 0 {
		return len(s.Entrants)
	}
	return s.Additions[len(s.Additions)-1].Entrants
}

// expect tells the field of a table's games.
func (l *leagueRun) expect(table []int) {
	for other := 0; l.seats == 1 && other < len(l.field.Players); other++ {
		if l.field.Players[other].Games > l.field.Players[table[0]].Games {
			l.field.Meet(table[0], other)
		}
	}
	for range table {
		l.field.Seat(table)
	}
}

// due returns how many games the field must have before the next table is chosen.
func (l *leagueRun) due() int {
	return (l.base + matchmaker.Known(l.games()/l.seats-l.base)) * l.seats
}

// add takes a finished game.
func (l *leagueRun) add(o Outcome) {
	if o.Index == l.recorded && o.Index < l.due() {
		l.record(o)
		l.recorded++
	} else if o.Index >= l.recorded {
		l.waiting[o.Index] = o
	}
}

// recount is add for the games that a folder has already, which come in order.
func (l *leagueRun) recount(o Outcome, _ turnSummary) error {
	for l.recorded < min(o.Index, l.due()) && len(l.waiting) == 0 && l.isVoid(l.recorded) {
		l.recorded++
	}
	l.add(o)
	return nil
}

// catchUp reports whether the field now has all the games that are due.
func (l *leagueRun) catchUp() bool {
	for due := l.due(); l.recorded < due; l.recorded++ {
		if o, finished := l.waiting[l.recorded]; finished {
			delete(l.waiting, l.recorded)
			l.record(o)
		} else if !l.isVoid(l.recorded) {
			return false
		}
	}
	return true
}

// isVoid reports whether a game, if it has not been played, never will be.
func (l *leagueRun) isVoid(index int) bool {
	table, _ := l.at(index / l.seats)
	return slices.ContainsFunc(table, func(e int) bool { return l.field.Players[e].Out })
}

func (l *leagueRun) record(o Outcome) {
	if l.seats > 1 {
		l.field.Record(o.Entrants, o.Result.Ranks)
		return
	}
	for _, other := range l.played[o.Round] {
		both := l.spec.asTable([]Outcome{o, other})
		l.field.Record(both.Entrants, both.Result.Ranks)
	}
	l.played[o.Round] = append(l.played[o.Round], o)
}

// choose returns the next table.
func (l *leagueRun) choose() []int {
	table := l.field.Table(max(2, l.seats), uint64(judge.DeriveSeed(l.seed, "lot", l.games()/l.seats)))
	if l.seats > 1 {
		return table
	}
	// Two are compared on the cases that both have played, so the one behind goes on.
	players := l.field.Players
	switch {
	case table == nil:
		return []int{slices.IndexFunc(players, func(p matchmaker.Player) bool { return !p.Out })}
	case players[table[0]].Games >= players[table[0]].Due && players[table[1]].Games < players[table[0]].Games:
		return table[1:]
	}
	return table[:1]
}

// advanceLeague is advance for a league: the games that its tables lack come
// first, and then it seats a table at a time.
func (r *run) advanceLeague() bool {
	l := r.league
	begun := r.played + r.busy + len(r.returned) + len(r.localOnly) + len(r.unplayable)
	if r.failure != nil || r.Games != nil && begun >= *r.Games || r.Time > 0 && time.Since(r.began) > r.Time && r.next%l.seats == 0 {
		return false
	}
	for ; r.next < l.games(); r.next++ {
		if !r.tally.done.has(r.next) && !l.isVoid(r.next) {
			return true
		}
	}
	if !l.catchUp() {
		return false
	}
	if r.next >= r.plan.games {
		r.failure = badinput.Errorf("%s has reached the limit of %s: start a new league", r.Dir, text.Count(maxGames, "game"))
		return false
	}
	table := l.choose()
	if r.failure = l.seat(l.file, table); r.failure == nil {
		l.expect(table)
	}
	return r.failure == nil
}

func (r *run) leagueOver() bool {
	return r.Spec.Lacking() > 0 || r.Games != nil && r.played >= *r.Games
}

// playLeague plays until the run is over or interrupted, and writes the standings either way.
func (r *run) playLeague(parent context.Context) (err error) {
	if r.league.file, err = os.OpenFile(r.path(tablesFile), os.O_WRONLY, 0); err != nil {
		return cannotWrite(r.path(tablesFile), err)
	}
	defer r.league.file.Close()
	if err := r.league.file.Truncate(r.league.size); err != nil {
		return cannotWrite(r.path(tablesFile), err)
	}
	// A league has no round to be fitted into its time, and no order that keeps bots running.
	r.Even, r.warned = true, true
	if !r.over() {
		err = r.closeGame(r.playAll(parent))
	}
	if err != nil {
		return err
	} else if r.specChanged() {
		return cmp.Or(parent.Err(), ErrChanged)
	}
	return cmp.Or(r.finish(), parent.Err())
}

// rosterTicks returns the times to look for new entrants, which are none outside a league.
func (r *run) rosterTicks() <-chan time.Time {
	if r.league == nil {
		return nil
	}
	return time.Tick(rosterPoll)
}

// clearUnseated sets aside the replays whose tables a power cut has lost.
func (r *run) clearUnseated() error {
	if r.league == nil || r.found.beyond == 0 {
		return nil
	}
	for index := r.Planned(); index <= r.found.beyond; index++ {
		if _, err := r.setAside(r.ReplayPath(index)); err != nil && !os.IsNotExist(err) {
			return err
		}
	}
	r.Notice(fmt.Sprintf("%s ends before game %d, so the replays from there on are now in %s", r.path(tablesFile), r.Planned(), r.path(supersededDir)))
	r.found.beyond = 0
	return nil
}

// unplayed returns the games of a league's tables that it lacks.
func (t *tally) unplayed() (lacking []int) {
	for index := range t.plan.league.games() {
		if !t.done.has(index) {
			lacking = append(lacking, index)
		}
	}
	return lacking
}
