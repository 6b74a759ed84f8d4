package viewer

import (
	"bytes"
	"context"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	json "github.com/goccy/go-json"
	"github.com/sourcegraph/conc/pool"

	"github.com/gavel-judge/gavel/internal/badinput"
	"github.com/gavel-judge/gavel/internal/text"
	"github.com/gavel-judge/gavel/judge/contest"
	"github.com/gavel-judge/gavel/judge/replay"
	"github.com/gavel-judge/gavel/judge/viewer/internal/scene"
	"github.com/gavel-judge/gavel/judge/viewer/internal/standings"
)

// A Site is the pages of a contest or a match: index.html, projector.html,
// entrants/N.html and games/N.html, which link to each other by relative paths.
// It can be written to a folder, or served while the contest runs.
type Site struct {
	folder  *contest.Folder
	options PageOptions

	mu       sync.Mutex
	stopped  bool
	snapshot *standings.Snapshot
	expires  time.Time
}

// NewSite returns the site of a contest. Give it the Folder that runs the
// contest, if one does: that has the standings in memory.
func NewSite(folder *contest.Folder, o PageOptions) *Site { return &Site{folder: folder, options: o} }

// Stop tells the pages that no more games will be played, although the plan
// may have more.
func (s *Site) Stop() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.stopped = true
	s.snapshot = nil
}

// current returns the results. However many browsers ask, they are gathered at
// most twice a second, since that takes processor time from the bots.
func (s *Site) current(served bool) (*standings.Snapshot, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.snapshot == nil || s.snapshot.Live && (!served || time.Now().After(s.expires)) {
		start := time.Now()
		snapshot, err := standings.Take(s.folder, s.options.Title, served && !s.stopped, s.snapshot)
		if err != nil {
			return nil, err
		}
		s.snapshot, s.expires = snapshot, time.Now().Add(max(500*time.Millisecond, 20*time.Since(start)))
	}
	return s.snapshot, nil
}

// ServeHTTP serves the site from /, under Policy. Its standings keep themselves
// up to date until the last game, or Stop.
func (s *Site) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	name := strings.TrimPrefix(r.URL.Path, "/")
	if name == "" {
		name = "index.html"
	}
	body, err := s.served(name)
	respond(w, name, body, err)
}

func (s *Site) served(name string) ([]byte, error) {
	if index, ok := numbered(name, "games/", s.folder.Planned()); ok {
		r, err := replay.ReadFile(s.folder.ReplayPath(index))
		if err != nil {
			return nil, err
		}
		var page bytes.Buffer
		err = WriteReplay(&page, r, PageOptions{Redact: s.options.Redact, Links: s.gameLinks(r.Header)})
		return page.Bytes(), err
	}
	snapshot, err := s.current(true)
	if err != nil {
		return nil, err
	}
	return s.file(name, snapshot)
}

// numbered returns N if name is folder + "N.html", for an N below limit.
func numbered(name, folder string, limit int) (int, bool) {
	n, err := strconv.Atoi(strings.TrimSuffix(strings.TrimPrefix(name, folder), ".html"))
	return n, err == nil && n >= 0 && n < limit && name == fmt.Sprintf("%s%d.html", folder, n)
}

// A sitePage fills one of the site's templates.
type sitePage struct {
	*standings.Snapshot
	Title   string
	Links   []Link
	Root    string // the way up to the site's top
	Entrant *standings.Entrant
}

// file makes any of the site's files but a game's and a map's.
func (s *Site) file(name string, snapshot *standings.Snapshot) (_ []byte, err error) {
	page := sitePage{Snapshot: snapshot, Title: snapshot.Name}
	entrant, isEntrant := numbered(name, "entrants/", len(s.folder.Spec.Entrants))
	switch {
	case name == "site.css":
		return []byte(Stylesheet() + source("site.css") + source("projector.css")), nil
	case name == "site.js":
		return []byte(join("site.js")), nil
	case isEntrant:
		if page.Entrant, err = snapshot.Entrant(entrant); err != nil {
			return nil, err
		}
		name, page.Root, page.Title = "entrant.html", "../", page.Entrant.Name
	case name != "index.html" && name != "projector.html":
		return nil, fs.ErrNotExist
	}
	page.Links = append(slices.Clone(s.options.Links), Link{"Standings", page.Root + "index.html"}, Link{"Projector", page.Root + "projector.html"})
	var out bytes.Buffer
	err = templates().ExecuteTemplate(&out, name, page)
	return out.Bytes(), err
}

func (s *Site) gameLinks(h *replay.Header) []Link {
	links := append(slices.Clone(s.options.Links), Link{"Standings", "../index.html"})
	for i, e := range s.folder.Spec.Entrants {
		if len(h.Players) == 2 && slices.Contains(h.Names(), e.Name) {
			links = append(links, Link{text.Clip(e.Name, 24), fmt.Sprintf("../entrants/%d.html", i)})
		}
	}
	return links
}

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
	outcomes, err := snapshot.Outcomes()
	if err != nil {
		return err
	}
	for _, folder := range siteFolders() {
		if err := os.MkdirAll(filepath.Join(w.dir, folder), 0o755); err != nil {
			return fmt.Errorf("cannot make the folder %s: %w", w.dir, text.Cause(err))
		}
	}
	jobs := pool.New().WithMaxGoroutines(runtime.GOMAXPROCS(0)).WithContext(ctx).WithCancelOnError().WithFirstError()
	for _, o := range outcomes {
		jobs.Go(func(ctx context.Context) error {
			if err := ctx.Err(); err != nil {
				return err
			}
			return w.writeGame(o.Index)
		})
	}
	if err := jobs.Wait(); err != nil {
		return err
	}
	var names []string
	for i := range w.folder.Spec.Entrants {
		names = append(names, fmt.Sprintf("entrants/%d.html", i))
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

func (w *siteWriter) writeGame(index int) error {
	path := w.folder.ReplayPath(index)
	r, err := replay.ReadFile(path)
	if err != nil {
		return err
	}
	var g *scene.Playback
	_, board, err := r.Header.Board()
	if err == nil {
		g, err = stage(r, board, w.options.Redact)
	}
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
	var page bytes.Buffer
	if err := (replayPage{Links: w.gameLinks(r.Header), Game: g, FigurePath: "../" + figurePath}).write(&page); err != nil {
		return err
	}
	return w.write(fmt.Sprintf("games/%d.html", index), page.Bytes())
}

func (w *siteWriter) write(name string, data []byte) error {
	path := filepath.Join(w.dir, name)
	if err := os.WriteFile(path, data, 0o644); err != nil {
		return fmt.Errorf("cannot write %s: %w", path, text.Cause(err))
	}
	return nil
}
