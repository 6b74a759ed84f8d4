package contest

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"

	json "github.com/goccy/go-json"
	"github.com/sourcegraph/conc/pool"

	"github.com/gavel-judge/gavel/internal/atomicfile"
	"github.com/gavel-judge/gavel/judge"
	"github.com/gavel-judge/gavel/judge/replay"
)

// A Player plays games, one at a time, and writes each replay to out. A
// *judge.Judge is one.
type Player interface {
	Play(ctx context.Context, g *judge.Game, out io.Writer) (*replay.Result, error)
}

// Progress is how far a run has come.
type Progress struct{ Done, Planned int }

// Options say how a contest is run. They never change its result.
type Options struct {
	// Jobs is how many games this machine plays at once.
	Jobs int
	// Remote players each play one more game at a time.
	Remote []Player
	// Progress, if set, is called after each game, by one goroutine at a time.
	Progress func(Progress)
}

// Run plays the games that are not in the folder yet, and writes the standings.
func (f *Folder) Run(ctx context.Context, o Options) error {
	players := o.Remote
	for range o.Jobs {
		j := &judge.Judge{}
		defer j.Close()
		players = append(players, j)
	}
	var next atomic.Int64
	var mu sync.Mutex
	progress := Progress{Planned: f.Planned()}
	jobs := pool.New().WithContext(ctx).WithCancelOnError().WithFirstError()
	for _, player := range players {
		jobs.Go(func(ctx context.Context) error {
			for index := int(next.Add(1)) - 1; index < f.Planned(); index = int(next.Add(1)) - 1 {
				if err := f.play(ctx, player, f.Fixture(index)); err != nil {
					return err
				}
				mu.Lock()
				if progress.Done++; o.Progress != nil {
					o.Progress(progress)
				}
				mu.Unlock()
			}
			return nil
		})
	}
	if err := jobs.Wait(); err != nil {
		return err
	}
	standings, err := f.Standings()
	if err != nil {
		return err
	}
	data, err := json.Marshal(standings)
	if err != nil {
		return err
	}
	return atomicfile.Write(filepath.Join(f.Dir, standingsFile), append(data, '\n'), 0o644)
}

func (f *Folder) play(ctx context.Context, player Player, fx Fixture) error {
	path := f.ReplayPath(fx.Index)
	if _, err := os.Stat(path); err == nil {
		return nil
	}
	g, err := f.Game(fx)
	if err != nil {
		return err
	}
	out, err := os.Create(path + ".part")
	if err != nil {
		return err
	}
	_, err = player.Play(ctx, g, out)
	if err = errors.Join(err, out.Close()); err != nil {
		return errors.Join(err, os.Remove(out.Name()))
	}
	return os.Rename(out.Name(), path)
}
