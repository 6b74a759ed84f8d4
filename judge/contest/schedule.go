package contest

import (
	"fmt"
	"math"
	"time"

	"github.com/gavel-judge/gavel/internal/text"
	"github.com/gavel-judge/gavel/judge/contest/internal/tables"
)

const (
	// keptBots is how many bots a judge keeps running between games of two.
	keptBots = 8
	// shareSize is the games that one newcomer plays in a row in the plan.
	shareSize = 12
	// mostAhead bounds the games that a sequential test holds uncounted.
	mostAhead = 20_000
)

// A schedule is where a run stands in the plan.
type schedule struct {
	// next is the first position that has not been handed out.
	next int
	// spread, if set, reorders the tables of the entrants who were not late.
	spread []int
	// opened is the end of the last round that the run has committed to.
	opened, firstOpened int
	// returned games are for anyone; localOnly ones have failed on the workers.
	returned, localOnly []int

	began   time.Time
	played  int
	warned  bool
	failure error
}

func (r *run) start() {
	r.began = time.Now()
	// The plan's own order keeps bots running, but is lopsided if cut short.
	r.Even = r.Even || r.Time > 0 || r.Spec.Settings.Limits.Fresh
	if r.Even && r.Spec.Kind == RoundRobin && r.Spec.Players == 2 {
		entrants, _ := r.Spec.beginning()
		r.spread = tables.Spread(entrants)
	}
}

func (r *run) indexAt(position int) int {
	round, at := r.plan.roundAt(position)
	if at/2 < len(r.spread) {
		at = 2*r.spread[at/2] + at%2
	}
	return r.plan.index(round, at)
}

// nextPlace returns the place in its round of the next game.
func (r *run) nextPlace() int {
	_, at := r.plan.roundAt(r.next)
	return at
}

// takeLocal prefers the job's own share. When the plan has no more to give, it
// takes from another's, so that no job idles while a game waits.
func (r *run) takeLocal(j *job) (int, bool) {
	if len(r.localOnly) > 0 {
		return pop(&r.localOnly)
	}
	if len(r.returned) > 0 {
		return pop(&r.returned)
	}
	if len(j.share) > 0 {
		return pop(&j.share)
	}
	index, ok := r.takeNext()
	if !ok {
		return r.steal()
	}
	if len(r.Spec.Entrants) > keptBots && !r.Even {
		for r.nextPlace()%shareSize != 0 {
			if more, ok := r.takeNext(); ok {
				j.share = append(j.share, more)
			} else {
				break
			}
		}
	}
	return index, true
}

func (r *run) takeRemote() (int, bool) {
	if len(r.returned) > 0 {
		return pop(&r.returned)
	}
	if index, ok := r.takeNext(); ok {
		return index, true
	}
	return r.steal()
}

func pop(list *[]int) (int, bool) {
	first := (*list)[0]
	*list = (*list)[1:]
	return first, true
}

func (r *run) steal() (int, bool) {
	for _, j := range r.jobs {
		if len(j.share) > 0 {
			return pop(&j.share)
		}
	}
	return 0, false
}

func (r *run) takeNext() (int, bool) {
	if !r.advance() {
		return 0, false
	}
	r.next++
	return r.indexAt(r.next - 1), true
}

func (r *run) hasMore() bool { return len(r.returned) > 0 && !r.cutShort() || r.advance() }

// advance moves next to a game that is to be played, and reports whether it
// may start now.
func (r *run) advance() bool {
	if r.league != nil {
		return r.advanceLeague()
	}
	for ; r.next < r.Planned() && r.failure == nil; r.next++ {
		index := r.indexAt(r.next)
		if r.tally.done.has(index) {
			continue
		}
		if r.next >= r.opened && !r.open(r.plan.roundOf(index)) {
			return false
		}
		if !r.tally.done.has(index) && !r.plan.spare(index) {
			return !r.cutShort() && (r.tally.pairs == nil || index-r.tally.pairs.games() < mostAhead)
		}
	}
	return false
}

// open commits the run to a round, unless it must wait or would overrun.
func (r *run) open(round int) bool {
	start, end := r.plan.start(round), r.plan.start(round+1)
	paired := r.plan.pairing(round)
	if paired != nil && !paired.ready(round, r.tally) {
		return false
	}
	if r.Time > 0 && r.opened > 0 && r.forecast(end) > r.Time {
		return false
	}
	if paired != nil && !r.tally.done.hasAny(start, end) {
		paired.seat(round, r.tally)
		r.failure = r.adopt(start, end)
	}
	if r.opened == 0 {
		r.firstOpened = end
	}
	r.opened = end
	return r.failure == nil
}

// forecast returns how long the run will have taken when all the games before
// end are over.
func (r *run) forecast(end int) time.Duration {
	elapsed := time.Since(r.began)
	if r.played == 0 {
		return elapsed
	}
	left := r.busy + len(r.returned) + len(r.localOnly)
	for position := r.next; position < end; position++ {
		if index := r.indexAt(position); !r.tally.done.has(index) && !r.plan.spare(index) {
			left++
		}
	}
	return elapsed + elapsed/time.Duration(r.played)*time.Duration(left)
}

// cutShort reports whether the time ran out within the run's first round. It
// lets a table finish, so that seats stay even. Later rounds were forecast to
// fit, and go on until the grace is over.
func (r *run) cutShort() bool {
	return r.Time > 0 && r.opened == r.firstOpened && time.Since(r.began) > r.Time &&
		(r.nextPlace()%r.Spec.perTable() == 0 || r.busy == 0 && r.played == 0)
}

// grace is how long past its Time a run may go on, to finish a table or a round.
func (r *run) grace() time.Duration {
	return min(max(r.Time/20, time.Second), math.MaxInt64-r.Time)
}

// deserted reports whether the time is up and nobody is left to play.
func (r *run) deserted() bool {
	if r.Time == 0 || len(r.jobs) > 0 || time.Since(r.began) < r.Time {
		return false
	}
	room, _ := r.queue.Room()
	return room == 0 && r.busy == 0
}

// warnOfLongRound speaks up early, while there is time to choose otherwise.
func (r *run) warnOfLongRound() {
	if r.Time == 0 || r.warned || r.played < 4*(len(r.jobs)+r.away) {
		return
	}
	r.warned = true
	if needed := r.forecast(r.firstOpened); needed > r.Time && r.opened == r.firstOpened {
		advice := ""
		if r.Spec.Kind == RoundRobin {
			advice = fmt.Sprintf("; a round of --format swiss is only %s", text.Count(len(r.Spec.Entrants), "game"))
		}
		r.Notice(fmt.Sprintf("warning: at this pace a round of %s takes %v, so --time %v will cut it short%s",
			text.Count(r.RoundSize(), "game"), needed.Round(time.Second), r.Time, advice))
	}
}
