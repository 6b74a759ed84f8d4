package contest

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/gavel-judge/gavel/internal/atomicfile"
	"github.com/gavel-judge/gavel/internal/badinput"
	"github.com/gavel-judge/gavel/internal/paths"
	"github.com/gavel-judge/gavel/internal/text"
	"github.com/gavel-judge/gavel/judge/contest/internal/results"
	"github.com/gavel-judge/gavel/judge/contest/internal/store"
	"github.com/gavel-judge/gavel/judge/replay"
)

// writeBack is twice as long as Linux keeps data from the disk by default.
// Replays are not synced, so a power cut can damage any that are this recent.
const writeBack = time.Minute

// supersededDir takes what a resume must not use, and must not delete.
const supersededDir = "superseded"

// recover counts the finished games, and clears away the torn ones.
func (r *run) recover(ctx context.Context) (err error) {
	var unsynced time.Time
	if info, err := os.Stat(r.path(gamesDir)); err == nil {
		unsynced = info.ModTime().Add(-writeBack)
	} else if err := os.Mkdir(r.path(gamesDir), 0o755); err != nil {
		return err
	}
	if r.found, err = r.listIndexed(); err != nil {
		return err
	}
	defer r.found.index.Close()
	if boot := results.Boot(); boot == "" || boot != r.found.index.Mark.Boot {
		r.found.index.Widen(writeBack)
	}
	var torn []string
	ahead := r.readAhead(r.found, unsynced)
	ahead.fromReplay = r.reindex
	plan := planCheck{folder: r.Folder, last: r.found.end - 1}
	pass := reading{listing: r.found, result: func(fx Fixture) (results.Entry, error) {
		e, err := ahead.result(fx)
		if !r.isBare(e) {
			err = cmp.Or(plan.game(fx, r.found), err)
		}
		if e.Result == nil {
			torn = append(torn, r.listedPath(r.found, fx.Index))
		}
		return e, cmp.Or(ctx.Err(), err)
	}}
	if r.league != nil {
		pass.visit = r.league.recount
	}
	if r.tally, err = r.read(pass); err != nil {
		return err
	}
	if err := cmp.Or(r.clearUnseated(), r.checkLength()); err != nil {
		return err
	}
	if err := r.unindex(); err != nil {
		return err
	}
	for _, name := range r.found.parts {
		if err := os.Remove(r.path(gamesDir, name)); err != nil {
			return err
		}
	}
	return r.clearTorn(torn)
}

// clearTorn deletes the replays that stop before their result. One that is
// damaged in another way may hold a finished game, and is set aside.
func (r *run) clearTorn(torn []string) error {
	deleted := 0
	for _, path := range torn {
		whole, damage := replay.ReadFile(path)
		if info, err := os.Stat(path); err == nil && info.Size() > 0 && (damage != nil || whole.Result != nil) {
			aside, err := r.setAside(path)
			if err != nil {
				return err
			}
			r.Notice(fmt.Sprintf("%v; the game will be played again, and that file is now %s", cmp.Or(damage, fmt.Errorf("replay %s is damaged", path)), aside))
			continue
		}
		if err := atomicfile.Remove(path); err != nil {
			return err
		}
		deleted++
	}
	if deleted > 0 {
		r.Notice(fmt.Sprintf("%s incomplete, and will be played again", countIs(deleted, "replay")))
	}
	return nil
}

// asidePath returns an unused path in supersededDir.
func (r *run) asidePath(name string) (string, error) {
	for stamp := time.Now().Unix(); ; stamp++ {
		if path := r.path(supersededDir, fmt.Sprintf("%d-%s", stamp, name)); !paths.Exists(path) {
			return path, os.MkdirAll(r.path(supersededDir), 0o755)
		}
	}
}

func (r *run) setAside(path string) (string, error) {
	aside, err := r.asidePath(filepath.Base(path))
	if err != nil {
		return "", err
	}
	return aside, atomicfile.Rename(path, aside)
}

func countIs(n int, noun string) string {
	if n == 1 {
		return text.Count(n, noun) + " is"
	}
	return text.Count(n, noun) + " are"
}

// adopt counts the games that a round seated from results has already, which happens when an
// earlier round had a torn one. If playing that again has changed who meets
// whom, or with what values, they are set aside.
func (r *run) adopt(start, end int) error {
	reader := store.Reader{Unsynced: time.Unix(0, 0)}
	for index := start; index < end; index++ {
		fx, path := r.Fixture(index), r.ReplayPath(index)
		if !r.found.has(index) || !paths.Exists(path) {
			continue
		}
		result, err := reader.Result(path)
		if result != nil {
			result, err = r.planned(fx, path, result)
		}
		if result != nil && r.hasPlannedValues(fx, path) {
			r.tally.add(Outcome{fx, result})
			if err := r.index.Add(entryOf(fx, result)); err != nil {
				return err
			}
			continue
		} else if err != nil && !badinput.Is(err) {
			return err
		}
		aside, err := r.setAside(path)
		if err != nil {
			return err
		}
		r.Notice(fmt.Sprintf("game %d is incomplete, or depended on a result that was lost: its replay is now %s", index, aside))
	}
	return nil
}
