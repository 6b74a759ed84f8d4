// Package viewer shows games and contests, in a terminal and as web pages. It
// names no game: each describes itself through game.Drawable, or through its
// referee's pictures.
package viewer

import (
	"fmt"
	"html/template"
	"io"
	"strings"

	json "github.com/goccy/go-json"

	"github.com/gavel-judge/gavel/judge/game"
	"github.com/gavel-judge/gavel/judge/replay"
	"github.com/gavel-judge/gavel/judge/viewer/internal/scene"
)

// A Link leads from a page's top bar to another page.
type Link struct{ Text, URL string }

// PageOptions adjust a page. The zero value shows everything.
type PageOptions struct {
	// Redact leaves out the bots' logs, notes and raw answers.
	Redact bool
	Links  []Link
	// Title heads a Site's pages, in place of one such as "Voronoi contest".
	Title string
}

// WriteReplay writes a game as one page that needs no other file. The replay
// may be cut off, but must agree with the rules as far as it goes. Nothing is
// written if it does not.
func WriteReplay(w io.Writer, r *replay.Replay, o PageOptions) error {
	_, board, err := r.Header.Board()
	if err != nil {
		return err
	}
	g, err := stage(r, board, o.Redact)
	if err != nil {
		return err
	}
	return replayPage{Links: o.Links, Game: g, Figure: scene.NewFigure(board), Policy: policy("")}.write(w)
}

// stage works out all that a page shows of a replay.
func stage(r *replay.Replay, board game.Board, redact bool) (*scene.Playback, error) {
	b, err := scene.NewBuilder(r.Header, board)
	if err != nil {
		return nil, err
	}
	b.Playback.Redacted, b.Playback.Private = b.Playback.Redacted || redact, b.Playback.Private && !redact
	for _, record := range r.All() {
		if redact {
			record = replay.Redact(record)
		}
		if err := b.Add(record); err != nil {
			// Walk fails on the same record, and its error names the line.
			return nil, r.Walk(board, nil)
		}
	}
	return &b.Playback, nil
}

// A replayPage fills the template of that name. It holds either a Figure, and
// then its code too, or the path of a script that has the figure.
type replayPage struct {
	Links []Link
	// Entrants leads to each seat's page in a site.
	Entrants   []Link
	Game       *scene.Playback
	Figure     *scene.Figure
	FigurePath string
	Policy     string
	// Autoplay starts from the first turn, where a replay opens on its last.
	Autoplay bool
}

func (p replayPage) write(w io.Writer) error { return templates().ExecuteTemplate(w, "replay.html", p) }

func (p replayPage) Title() string {
	if len(p.Game.Players) > 3 {
		return fmt.Sprintf("A game of %d", len(p.Game.Players))
	}
	return strings.Join(p.Game.Players, " vs ")
}

// Style is the page's own style, which must reach the browser byte for byte to
// match its hash.
func (replayPage) Style() template.HTML { return template.HTML("<style>" + replayStyle() + "</style>") }

// Script is the page's own code, which must match its hash as Style does.
func (replayPage) Script() template.HTML {
	return template.HTML("<script>" + replayScript() + "</script>")
}

// Data is the game, and the figure if the page has it. The encoder writes <, >
// and & as escapes, so no text can end the script element.
func (p replayPage) Data() (template.JS, error) {
	data, err := json.Marshal(struct {
		Game   *scene.Playback `json:"game"`
		Figure *scene.Figure   `json:"figure"`
	}{p.Game, p.Figure})
	return template.JS(data), err
}
