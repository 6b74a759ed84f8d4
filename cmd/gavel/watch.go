package main

import (
	"crypto/rand"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/gavel-judge/gavel/judge"
	"github.com/gavel-judge/gavel/judge/contest"
	"github.com/gavel-judge/gavel/judge/game"
	"github.com/gavel-judge/gavel/judge/replay"
	"github.com/gavel-judge/gavel/judge/viewer"
)

// browserStart is how long play waits for a browser that it has started, so
// that the browser's start-up does not compete with the first turns.
const browserStart = 10 * time.Second

func watchFlag() cli.Flag {
	return boolFlag("watch", "follow the games live in a browser on this machine")
}

// livePages are pages that change until they are told that play has stopped.
type livePages interface {
	http.Handler
	Stop()
}

// A watch serves live pages on loopback. A nil *watch does nothing.
type watch struct {
	address string
	pages   livePages
	server  http.Server
	serving sync.WaitGroup
}

// watchGame serves play's --watch. It adds to g's hooks.
func watchGame(c *cli.Context, g *judge.Game) (*watch, error) {
	if !c.Bool("watch") {
		return nil, nil
	}
	live, err := viewer.NewLive(g.Header(), g.Board)
	if err != nil {
		return nil, err
	}
	follow(g, func(record replay.Record, _ game.State) error {
		live.Add(record)
		return nil
	})
	return startWatch(c, live, "")
}

// watchContest serves the --watch of contest and match.
func watchContest(c *cli.Context, folder *contest.Folder) (*watch, error) {
	if !c.Bool("watch") {
		return nil, nil
	}
	return startWatch(c, viewer.NewSite(folder, viewer.PageOptions{Title: c.String("title")}), "projector.html")
}

// startWatch serves pages, and opens the one named first.
func startWatch(c *cli.Context, pages livePages, first string) (*watch, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, fmt.Errorf("--watch cannot listen on this machine's loopback: %w", err)
	}
	// The pages hold bots' logs, and other users of the machine can reach the port.
	secret := "/" + strings.ToLower(rand.Text())
	w := &watch{address: "http://" + listener.Addr().String() + secret + "/" + first, pages: pages}
	visited := make(chan struct{})
	visit := sync.OnceFunc(func() { close(visited) })
	w.server.ReadHeaderTimeout = 10 * time.Second
	w.server.Handler = onlyLocal(http.StripPrefix(secret, http.HandlerFunc(func(out http.ResponseWriter, r *http.Request) {
		pages.ServeHTTP(out, r)
		visit()
	})))
	w.serving.Go(func() { _ = w.server.Serve(listener) }) // It fails only when it is closed.
	progressf("Watch at %s", w.address)
	if !isTerminal(os.Stderr) && os.Getenv("BROWSER") == "" {
		return w, nil
	}
	if err := openBrowser(w.address); err != nil {
		notice("%v: open the page yourself", err)
		return w, nil
	}
	select {
	case <-visited:
	case <-c.Done():
	case <-time.After(browserStart):
	}
	return w, nil
}

// onlyLocal refuses a request made under another name, as it is when a web
// site points its own name at 127.0.0.1. The port may differ, for a tunnel.
func onlyLocal(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch (&url.URL{Host: r.Host}).Hostname() {
		case "127.0.0.1", "localhost", "::1":
			next.ServeHTTP(w, r)
		default:
			http.Error(w, "gavel answers only as 127.0.0.1 or localhost", http.StatusForbidden)
		}
	})
}

// linger keeps the pages up after play has ended, until Ctrl-C.
func (w *watch) linger(c *cli.Context) {
	if w != nil {
		w.pages.Stop()
		progressf("Still showing %s; press Ctrl-C to stop.", w.address)
		<-c.Done()
	}
}

func (w *watch) close() {
	if w != nil {
		w.pages.Stop()
		_ = w.server.Close()
		w.serving.Wait()
	}
}
