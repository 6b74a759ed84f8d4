package viewer

import (
	"bytes"
	"fmt"
	"io/fs"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/gavel-judge/gavel/judge/contest"
	"github.com/gavel-judge/gavel/judge/game"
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
	cast    *standings.Cast

	mu       sync.Mutex
	stopped  bool
	snapshot *standings.Snapshot
	expires  time.Time
}

// NewSite returns the site of a contest. Give it the Folder that runs the
// contest, if one does: that has the standings in memory.
func NewSite(folder *contest.Folder, o PageOptions) *Site {
	return &Site{folder: folder, options: o, cast: standings.NewCast(&folder.Spec, nil)}
}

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
		snapshot, err := standings.Take(s.folder, s.cast, s.options.Title, served && !s.stopped, s.snapshot)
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
		page, board, err := s.gamePage(r)
		if err != nil {
			return nil, err
		}
		var out bytes.Buffer
		page.Figure = scene.NewFigure(board)
		err = page.write(&out)
		return out.Bytes(), err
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
		return []byte(Stylesheet() + source("site.css") + source("projector.css") + source("bracket.css")), nil
	case name == "site.js":
		return []byte(join("site.js")), nil
	case isEntrant && snapshot.HasPage(entrant):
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

// gamePage returns the page of one of the contest's games, which lacks its figure.
func (s *Site) gamePage(r *replay.Replay) (page replayPage, board game.Board, err error) {
	if _, board, err = r.Header.Board(); err != nil {
		return page, nil, err
	}
	page.Links = append(slices.Clone(s.options.Links), Link{"Standings", "../index.html"})
	names := r.Header.Names()
	for _, name := range names {
		if entrant, ok := s.cast.Find(name); ok && !slices.Contains(s.folder.Excluded(), name) {
			page.Entrants = append(page.Entrants, Link{s.cast.Names[entrant], fmt.Sprintf("../entrants/%d.html", entrant)})
		}
	}
	if !s.cast.Anonymous {
		page.Game, err = stage(r, board, s.options.Redact)
		return page, board, err
	}
	if page.Game, err = stage(renamed(r, s.cast), board, true); err == nil {
		anonymize(page.Game, r.Header, s.cast.Disguiser(names))
	}
	return page, board, err
}
