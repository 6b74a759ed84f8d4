package director

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/sourcegraph/conc"

	"github.com/gavel-judge/gavel/internal/atomicfile"
	"github.com/gavel-judge/gavel/internal/text"
	"github.com/gavel-judge/gavel/judge"
	"github.com/gavel-judge/gavel/judge/arena/internal/results"
	"github.com/gavel-judge/gavel/judge/arena/internal/store"
	"github.com/gavel-judge/gavel/judge/contest"
)

// advance moves each section to its next stage, if it can. running holds the
// finales that are being played by goroutines in workers.
func (d *Director) advance(ctx context.Context, workers *conc.WaitGroup, running map[int64]context.CancelFunc) error {
	sections, err := d.Store.Sections()
	if err != nil {
		return err
	}
	wanted := map[int64]bool{}
	for _, c := range sections {
		switch {
		case c.Closed.IsZero() && c.Deadline.Passed(time.Now()):
			err = errors.Join(err, d.freeze(c.Name, true))
		case !c.Closed.IsZero() && c.Finale.ID == 0:
			err = errors.Join(err, d.Store.BeginFinale(c.ID, d.seedFor))
		case c.Finale.ID != 0 && c.Finale.Finished.IsZero():
			if wanted[c.Finale.ID] = true; running[c.Finale.ID] == nil {
				running[c.Finale.ID] = d.startFinale(ctx, workers, c)
			}
		}
	}
	// The others have finished, or their section has been reopened.
	for id, cancel := range running {
		if !wanted[id] {
			cancel()
			delete(running, id)
		}
	}
	return errors.Join(err, d.sweep())
}

func (d *Director) sweep() error {
	entries, err := d.Store.Entries(0)
	if err != nil {
		return err
	}
	keep := map[int64]bool{}
	for _, e := range entries {
		keep[e.ID] = true
	}
	return d.files.sweep(keep)
}

// seedFor draws a finale's seed as it begins. One that the organiser chose is
// hashed, or the first finale would give away the others' seeds.
func (d *Director) seedFor(finale int64) int64 {
	if d.Plan.Seed == nil {
		return judge.NewSeed()
	}
	return judge.DeriveSeed(*d.Plan.Seed, "finale", int(finale))
}

func (d *Director) startFinale(ctx context.Context, workers *conc.WaitGroup, c store.Section) context.CancelFunc {
	ctx, cancel := context.WithCancel(ctx)
	task := fmt.Sprintf("finale of %s", c.Name)
	workers.Go(func() {
		defer d.recordFailure(task, nil)
		d.repeat(ctx, task, func(ctx context.Context) (bool, error) {
			err := d.playFinale(ctx, &c, func() { d.recordFailure(task, nil) })
			if err == nil {
				cancel()
				d.Wake()
			}
			return false, err
		})
	})
	return cancel
}

func (d *Director) playFinale(ctx context.Context, c *store.Section, progress func()) error {
	if c.Finale.Folder == "" {
		if err := d.createFinale(ctx, c); err != nil {
			return err
		}
	}
	if c.Finale.Folder != "" {
		folder, err := d.Results.Finale(c.Finale.ID)
		if err != nil {
			return err
		}
		d.Log.Info("playing the finale", "section", c.Name, "entrants", len(folder.Spec.Entrants), "games", folder.Planned(), "folder", folder.Dir)
		o := contest.Options{Jobs: d.Jobs, Remote: d.Remote, Progress: func(contest.Progress) { progress() }}
		o.Notice = func(notice string) { d.Log.Warn(notice, "section", c.Name) }
		o.Acquire = func(ctx context.Context) (func(), error) {
			_, release, err := d.cores.acquire(ctx, forFinale)
			return release, err
		}
		if d.RemoteOnly {
			o.Jobs = 0
		}
		if err := folder.Run(ctx, o); err != nil {
			return err
		}
		// A finished finale is never resumed, so its files must be on the disk before it is marked.
		if err := syncTree(folder.Dir); err != nil {
			return err
		}
	}
	d.Log.Info("finale finished", "section", c.Name)
	return d.Store.FinishFinale(c.Finale.ID, time.Now())
}

func syncTree(dir string) error {
	return filepath.WalkDir(dir, func(path string, _ fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		return atomicfile.Sync(path)
	})
}

// createFinale makes the contest, unless there are too few entries.
func (d *Director) createFinale(ctx context.Context, c *store.Section) error {
	_, release, err := d.cores.acquire(ctx, forFinale)
	if err != nil {
		return err
	}
	defer release()
	entries, err := d.Store.Entries(c.ID)
	if len(entries) == 0 {
		return err
	}
	least := d.seats()
	if d.Plan.Contest.Kind == contest.Knockout {
		least = 2 // The two sides of a tie share the seats.
		if err := d.seedByLadder(c, entries); err != nil {
			return err
		}
	}
	if len(entries)+len(d.bundled) < least {
		d.Log.Warn("no finale is played: there are fewer entries than seats, and the game has no baselines", "section", c.Name)
		return nil
	}
	spec := d.Plan.Contest
	spec.Seed, spec.Entrants = c.Finale.Seed, nil
	for _, sub := range entries {
		b, putBack, err := d.files.take(ctx, sub)
		if err != nil {
			return fmt.Errorf("submission %d of %s: %w", sub.ID, sub.Entrant, err)
		}
		defer putBack()
		spec.Entrants = append(spec.Entrants, b)
	}
	spec.Entrants = append(spec.Entrants, d.bundled[:max(0, least-len(entries))]...)
	name := fmt.Sprintf("%d-%s", c.Finale.ID, text.Slug(c.Name))
	if err := d.freeFinalePath(d.Store.FinalePath(name)); err != nil {
		return err
	}
	if _, err := contest.Create(d.Store.FinalePath(name), spec); err != nil {
		return err
	}
	if err := d.Store.SetFinaleFolder(c.Finale.ID, name); err != nil {
		return err
	}
	c.Finale.Folder = name
	return nil
}

// seedByLadder puts the entries in the ladder's order, and last those that came too late for it.
func (d *Director) seedByLadder(c *store.Section, entries []store.Submission) error {
	ladder, err := d.Results.Standings(c, results.Ladder)
	if err != nil {
		return err
	}
	above := map[string]int{}
	for at, row := range ladder.Rows {
		above[row.Name] = len(ladder.Rows) - at
	}
	slices.SortStableFunc(entries, func(a, b store.Submission) int { return above[b.Entrant] - above[a.Entrant] })
	return nil
}

// freeFinalePath makes room for a new finale's folder. A folder there without games
// was left half made, and is removed. One with games comes from a backup whose
// database is older, and is kept under another name.
func (d *Director) freeFinalePath(dir string) error {
	if games, _ := os.ReadDir(filepath.Join(dir, "games")); len(games) == 0 {
		return os.RemoveAll(dir)
	}
	aside := fmt.Sprintf("%s.%d", dir, time.Now().Unix())
	d.Log.Warn("a finale that the database does not know is set aside", "folder", aside)
	return os.Rename(dir, aside)
}
