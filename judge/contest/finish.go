package contest

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/gavel-judge/gavel/internal/atomicfile"
	"github.com/gavel-judge/gavel/internal/text"
)

// finish drops what was played past a test's decision, which depends on the
// jobs and counts for nothing, and writes the standings.
func (r *run) finish() (err error) {
	if err := r.clearSpare(); err != nil {
		return err
	}
	if r.tally.testOver() {
		for index := r.tally.pairs.games(); index < max(r.next, r.found.end); index++ {
			if err := atomicfile.Remove(r.ReplayPath(index)); err != nil {
				return err
			}
			if err := r.index.Remove(index); err != nil {
				return err
			}
		}
		if r.tally, err = r.Folder.tally(nil); err != nil {
			return err
		}
		r.unplayable = nil
	}
	written := record{Format: Format, Standings: *r.tally.standings()}
	if r.league != nil {
		written.Dropped = r.tally.unplayed()
	} else if !r.over() && len(r.unplayable) == 0 {
		written.Stopped, written.Dropped = "time", r.tally.gaps()
	}
	if err := writeJSON(r.path(standingsFile), &written); err != nil {
		return err
	}
	if err := r.seal(); err != nil {
		return err
	}
	if r.Finished != nil {
		r.Finished(&written.Standings)
	}
	return r.unplayableError()
}

func (r *run) unplayableError() error {
	const mostShown = 10
	if len(r.unplayable) == 0 {
		return nil
	}
	slices.SortFunc(r.unplayable, func(a, b ending) int { return cmp.Compare(a.Index, b.Index) })
	problems := []error{fmt.Errorf("%s could not be played; --resume %s tries again", text.Count(len(r.unplayable), "game"), text.Shell(r.Dir))}
	for _, e := range r.unplayable[:min(len(r.unplayable), mostShown)] {
		problems = append(problems, fmt.Errorf("  game %d: %w", e.Index, e.err))
	}
	if more := len(r.unplayable) - mostShown; more > 0 {
		problems = append(problems, fmt.Errorf("  and %s more", text.Number(more)))
	}
	return errors.Join(problems...)
}
