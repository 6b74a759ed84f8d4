package viewer

import (
	"bytes"
	"net/http"
	"strconv"
	"sync"

	json "github.com/goccy/go-json"

	"github.com/gavel-judge/gavel/judge/game"
	"github.com/gavel-judge/gavel/judge/replay"
	"github.com/gavel-judge/gavel/judge/viewer/internal/scene"
)

// Live serves the page of a game while it is played. The game only queues its
// records, so it never waits for a browser: they are drawn when one asks.
type Live struct {
	figure *scene.Figure

	queueMu sync.Mutex
	queue   []replay.Record
	stopped bool
	news    chan struct{} // closed, and replaced, when either changes

	drawMu  sync.Mutex
	builder *scene.Builder
}

// NewLive lays out the board of the game that h describes. Call it before the
// game starts, so that the work takes no processor time from a bot.
func NewLive(h *replay.Header, board game.Board) (*Live, error) {
	builder, err := scene.NewBuilder(h, board)
	if err != nil {
		return nil, err
	}
	return &Live{figure: scene.NewFigure(board), builder: builder, news: make(chan struct{})}, nil
}

// Add takes the game's next record, which must not change afterwards.
func (l *Live) Add(record replay.Record) {
	l.change(func() { l.queue = append(l.queue, record) })
}

// Stop tells the pages that no more records will come.
func (l *Live) Stop() { l.change(func() { l.stopped = true }) }

func (l *Live) change(do func()) {
	l.queueMu.Lock()
	defer l.queueMu.Unlock()
	do()
	close(l.news)
	l.news = make(chan struct{})
}

// catchUp returns the game so far, and a channel that closes when there is more.
func (l *Live) catchUp() (scene.Playback, <-chan struct{}, error) {
	l.drawMu.Lock()
	defer l.drawMu.Unlock()
	l.queueMu.Lock()
	queue, stopped, news := l.queue, l.stopped, l.news
	l.queue = nil
	l.queueMu.Unlock()
	for _, record := range queue {
		if err := l.builder.Add(record); err != nil {
			return scene.Playback{}, nil, err
		}
	}
	g := l.builder.Playback
	g.Live = !stopped && g.Result == nil
	return g, news, nil
}

// ServeHTTP serves the page at /, and what it asks for.
func (l *Live) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	switch r.URL.Path {
	case "/":
		var page bytes.Buffer
		g, _, err := l.catchUp()
		if err == nil {
			err = replayPage{Game: &g, Figure: l.figure, Autoplay: true}.write(&page)
		}
		respond(w, "index.html", page.Bytes(), err)
	case "/progress":
		l.serveProgress(w, r)
	default:
		http.NotFound(w, r)
	}
}

// serveProgress answers with the events that a page lacks, once there are any.
func (l *Live) serveProgress(w http.ResponseWriter, r *http.Request) {
	from, err := strconv.Atoi(r.URL.Query().Get("from"))
	if err != nil || from < 0 {
		http.Error(w, "from must be the number of events that the page has", http.StatusBadRequest)
		return
	}
	for {
		g, news, err := l.catchUp()
		if err != nil || !g.Live || len(g.Events) > from {
			var data []byte
			if err == nil {
				g.Events = g.Events[min(from, len(g.Events)):]
				data, err = json.Marshal(g.Progress)
			}
			respond(w, "progress.json", data, err)
			return
		}
		select {
		case <-news:
		case <-r.Context().Done():
			return
		}
	}
}
