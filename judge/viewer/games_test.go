package viewer

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"

	"github.com/gavel-judge/gavel/internal/testbrowser"
	"github.com/gavel-judge/gavel/judge"
	"github.com/gavel-judge/gavel/judge/bot"
	"github.com/gavel-judge/gavel/judge/game"
	"github.com/gavel-judge/gavel/judge/replay"
)

// A scripted game is played through the real rules, without processes.
type scripted struct {
	*replay.Replay
	board game.Board
	state game.State
	turns int
}

func newScripted(t testing.TB, o judge.Options, seats int) *scripted {
	t.Helper()
	settings, _, err := o.Settings(nil)
	if err != nil {
		t.Fatal(err)
	}
	dealer, err := judge.NewDealer(settings, seats)
	if err != nil {
		t.Fatal(err)
	}
	g := &judge.Game{Limits: settings.Limits}
	if g.Deal, err = dealer.Deal(0, 1); err != nil {
		t.Fatal(err)
	}
	for seat := range seats {
		g.Bots = append(g.Bots, bot.Bot{Name: fmt.Sprintf("team-%c", 'a'+seat)})
	}
	s := &scripted{Replay: &replay.Replay{Header: g.Header()}, board: g.Board}
	if s.state, err = g.Board.Start(g.Variant.Rules, seats); err != nil {
		t.Fatal(err)
	}
	return s
}

// setUp takes each seat's ready answer. Seats past the list declare nothing.
func (s *scripted) setUp(ready ...string) *scripted {
	for seat := range s.Header.Players {
		setup := &replay.Setup{Seat: seat}
		if seat < len(ready) {
			setup.Declared = s.state.Declare(seat, []byte(ready[seat])).Bound
		}
		s.Records = append(s.Records, setup)
	}
	return s
}

// play plays answers in turn, and returns the last one's record.
func (s *scripted) play(answers ...string) (turn *replay.Turn) {
	for _, answer := range answers {
		seat, _ := s.state.Next()
		ruling := s.state.Play([]byte(answer))
		turn = &replay.Turn{Turn: s.turns, Seat: seat, Move: ruling.Move, Exchange: replay.Exchange{MS: float64(1 + s.turns%97)}}
		if ruling.Verdict != game.Legal {
			turn.Fault, turn.Detail = replay.Illegal, ruling.Detail
		}
		s.Records, s.turns = append(s.Records, turn), s.turns+1
	}
	return turn
}

// finish passes to the end of the game.
func (s *scripted) finish() *scripted {
	for s.turns < s.state.Turns() {
		s.play(game.Pass)
	}
	scores := s.state.Scores()
	s.Result = &replay.Result{Scores: scores, Ranks: game.Ranks(scores), Faults: make([]int, len(scores))}
	for _, record := range s.Records {
		replay.CountFault(s.Result.Faults, record)
	}
	return s
}

// claimAll has the seats of a Punter game claim every river, in a random order.
func (s *scripted) claimAll() *scripted {
	f := s.board.(game.Drawable).Figure()
	for _, i := range rand.New(rand.NewPCG(1, 1)).Perm(len(f.Edges)) {
		s.play(river("claim", f.IDs[f.Edges[i][0]], f.IDs[f.Edges[i][1]]))
	}
	return s.finish()
}

// page writes the game's page, and returns its URL.
func (s *scripted) page(t testing.TB, o PageOptions) string {
	t.Helper()
	var page bytes.Buffer
	if err := WriteReplay(&page, s.Replay, o); err != nil {
		t.Fatal(err)
	}
	return "file://" + tempFile(t, "game.html", page.String())
}

func tempFile(t testing.TB, name, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
		t.Fatal(err)
	}
	return path
}

func vertex(id int) string { return fmt.Sprintf(`{"vertex":%d}`, id) }

func river(kind string, from, to int64) string {
	return fmt.Sprintf(`{%q:{"source":%d,"target":%d}}`, kind, from, to)
}

// voronoiRow is a game on five vertices in a row, with ids from 10 and values
// 1, 2, 4, 8 and 16. Seat 1 loses turn 3. It ends 7 to 24.
func voronoiRow(t testing.TB) *scripted {
	path := tempFile(t, "row.json", `{"vertices":[
		{"id":10,"value":1,"x":0,"y":0},{"id":11,"value":2,"x":1,"y":0},{"id":12,"value":4,"x":2,"y":0},
		{"id":13,"value":8,"x":3,"y":0},{"id":14,"value":16,"x":4,"y":0}],
		"edges":[{"source":10,"target":11},{"source":11,"target":12},{"source":12,"target":13},{"source":13,"target":14}]}`)
	s := newScripted(t, judge.Options{Game: "voronoi", Maps: []string{path}, Rules: map[string]string{"tokens": "2"}}, 2).setUp()
	s.play(vertex(10), vertex(13), vertex(12), vertex(12))
	return s.finish()
}

// punterGrid is a game on two rows of three sites, with a mine at 0. Seat 0
// keeps its future on site 2, and seat 1 takes an option and loses its future
// on site 5. It ends 13 to -25.
func punterGrid(t testing.TB) *scripted {
	path := tempFile(t, "grid.json", `{"sites":[
		{"id":0,"x":0,"y":0},{"id":1,"x":1,"y":0},{"id":2,"x":2,"y":0},{"id":3,"x":0,"y":1},{"id":4,"x":1,"y":1},{"id":5,"x":2,"y":1}],
		"rivers":[{"source":0,"target":1},{"source":1,"target":2},{"source":3,"target":4},{"source":4,"target":5},
		{"source":0,"target":3},{"source":1,"target":4},{"source":2,"target":5}],"mines":[0]}`)
	s := newScripted(t, judge.Options{Game: "punter", Maps: []string{path}, Rules: map[string]string{"extensions": "all"}}, 2)
	s.setUp(`{"futures":[{"source":0,"target":2}]}`, `{"futures":[{"source":0,"target":5}]}`)
	s.play(game.Pass, river("claim", 0, 3), `{"splurge":{"route":[0,1,2]}}`, river("option", 0, 1), game.Pass, river("claim", 5, 2))
	return s.finish()
}

// showing waits until the page has drawn a position.
func showing(b *testbrowser.Browser, position int) {
	b.Wait(fmt.Sprintf(`document.body?.dataset.ready === "%d"`, position))
}
