package viewer

import (
	"bytes"
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"sync"

	json "github.com/goccy/go-json"
	"github.com/sourcegraph/conc/pool"

	"github.com/gavel-judge/gavel/internal/badinput"
	"github.com/gavel-judge/gavel/internal/text"
	"github.com/gavel-judge/gavel/judge/replay"
	"github.com/gavel-judge/gavel/judge/viewer/internal/scene"
)

// Write writes the site into dir, which must be new or empty. It needs no
// server, and holds the viewer's code and each map once. If it fails it leaves
// nothing behind.
func (s *Site) Write(ctx context.Context, dir string) (err error) {
	used, err := os.ReadDir(dir)
	if _, statErr := os.Lstat(dir); len(used) > 0 || err != nil && statErr == nil {
		return badinput.Errorf("%s exists already, and gavel overwrites nothing: name a new or empty folder", dir)
	}
	isNew := err != nil
	w := &siteWriter{Site: s, dir: dir}
	if err = w.writeAll(ctx); err != nil {
		for _, name := range append(siteFiles(), siteFolders()...) {
			_ = os.RemoveAll(filepath.Join(dir, name)) // The first failure is the one to report.
		}
		if isNew {
			_ = os.Remove(dir)
		}
	}
	return err
}

func siteFolders() []string { return []string{"entrants", "games", "maps"} }

// siteFiles has index.html last, so that a site that has one is whole.
func siteFiles() []string {
	return []string{"replay.css", "replay.js", "site.css", "site.js", "projector.html", "index.html"}
}

type siteWriter struct {
	*Site
	dir  string
	maps sync.Map // the paths of those written
}

func (w *siteWriter) writeAll(ctx context.Context) error {
	snapshot, err := w.current(false)
	if err != nil {
		return err
	}
	games, err := snapshot.Finished()
	if err != nil {
		return err
	}
	for _, folder := range siteFolders() {
		if err := os.MkdirAll(filepath.Join(w.dir, folder), 0o755); err != nil {
			return fmt.Errorf("cannot make the folder %s: %w", w.dir, text.Cause(err))
		}
	}
	jobs := pool.New().WithMaxGoroutines(runtime.GOMAXPROCS(0)).WithContext(ctx).WithCancelOnError().WithFirstError()
	for _, g := range games {
		jobs.Go(func(ctx context.Context) error {
			if err := ctx.Err(); err != nil || !g.Kept {
				return err
			}
			return w.writeGame(g.Index, g.Page)
		})
	}
	if err := jobs.Wait(); err != nil {
		return err
	}
	var names []string
	for _, row := range snapshot.Rows {
		names = append(names, fmt.Sprintf("entrants/%d.html", row.Entrant))
	}
	for _, name := range append(names, siteFiles()...) {
		var data []byte
		switch name {
		case "replay.css":
			data = []byte(replayStyle())
		case "replay.js":
			data = []byte(replayScript())
		default:
			data, err = w.file(name, snapshot)
		}
		if err == nil {
			err = w.write(name, data)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (w *siteWriter) writeGame(index, number int) error {
	path := w.folder.ReplayPath(index)
	r, err := replay.ReadFile(path)
	if err != nil {
		return err
	}
	page, board, err := w.gamePage(r)
	if err != nil {
		return fmt.Errorf("replay %s: %w", path, err)
	}
	figurePath := fmt.Sprintf("maps/%.12x.js", sha256.Sum256(r.Header.Map))
	if _, written := w.maps.LoadOrStore(figurePath, true); !written {
		figure, err := json.Marshal(scene.NewFigure(board))
		if err == nil {
			err = w.write(figurePath, fmt.Appendf(nil, "window.gavelFigure = %s;\n", figure))
		}
		if err != nil {
			return err
		}
	}
	var out bytes.Buffer
	page.FigurePath = "../" + figurePath
	if err := page.write(&out); err != nil {
		return err
	}
	return w.write(fmt.Sprintf("games/%d.html", number), out.Bytes())
}

func (w *siteWriter) write(name string, data []byte) error {
	path := filepath.Join(w.dir, name)
	if err := os.WriteFile(path, data, 0o644); err != nil {
		return fmt.Errorf("cannot write %s: %w", path, text.Cause(err))
	}
	return nil
}
