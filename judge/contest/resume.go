package contest

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/gavel-judge/gavel/internal/badinput"
	"github.com/gavel-judge/gavel/internal/paths"
	"github.com/gavel-judge/gavel/internal/text"
	"github.com/gavel-judge/gavel/judge/contest/internal/store"
	"github.com/gavel-judge/gavel/judge/replay"
)

// writeBack is twice as long as Linux keeps data from the disk by default.
// Replays are not synced, so a power cut can damage any that are this recent.
const writeBack = time.Minute

// supersededDir takes swiss games whose seating no longer holds.
const supersededDir = "superseded"

// recover counts the finished games, and clears away the torn ones.
func (r *run) recover(ctx context.Context) (err error) {
	var unsynced time.Time
	if info, err := os.Stat(r.path(gamesDir)); err == nil {
		unsynced = info.ModTime().Add(-writeBack)
	} else if err := os.Mkdir(r.path(gamesDir), 0o755); err != nil {
		return err
	}
	if r.found, err = r.list(); err != nil {
		return err
	}
	var torn []string
	ahead := r.readAhead(r.found, unsynced)
	r.tally, err = r.read(reading{listing: r.found, result: func(fx Fixture, path string) (*replay.Result, error) {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		result, err := ahead.result(fx, path)
		if result == nil {
			torn = append(torn, filepath.Base(path))
		}
		return result, err
	}})
	if err != nil {
		return err
	}
	if len(torn) > 0 {
		r.Notice(fmt.Sprintf("%s torn, and will be played again", countIs(len(torn), "replay")))
	}
	for _, name := range append(torn, r.found.parts...) {
		if err := os.Remove(r.path(gamesDir, name)); err != nil {
			return err
		}
	}
	return nil
}

func countIs(n int, noun string) string {
	if n == 1 {
		return text.Count(n, noun) + " is"
	}
	return text.Count(n, noun) + " are"
}

// adopt counts the games that a swiss round has already, which happens when an
// earlier round had a torn one. If playing that again has changed who meets
// whom, they are set aside.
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
		if result != nil {
			r.tally.add(Outcome{fx, result})
			continue
		} else if err != nil && !badinput.Is(err) {
			return err
		}
		if err := os.MkdirAll(r.path(supersededDir), 0o755); err != nil {
			return err
		}
		aside := r.path(supersededDir, fmt.Sprintf("%d-%s", r.began.Unix(), filepath.Base(path)))
		if err := os.Rename(path, aside); err != nil {
			return err
		}
		r.Notice(fmt.Sprintf("game %d is torn, or was seated from a result that was lost: it is now %s", index, aside))
	}
	return nil
}
