package viewer

import (
	"fmt"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/gavel-judge/gavel/internal/testbrowser"
	"github.com/gavel-judge/gavel/internal/text"
	"github.com/gavel-judge/gavel/judge/game"
	"github.com/gavel-judge/gavel/judge/replay"
)

// refereed reads a replay of a game that is not on this machine.
func refereed(t testing.TB, seats int, best, dialect, limits, records string) *scripted {
	t.Helper()
	var players []string
	for seat := range seats {
		players = append(players, fmt.Sprintf(`{"name":"team-%c","sha256":"","seed":1}`, 'a'+seat))
	}
	r, err := replay.Read(strings.NewReader(fmt.Sprintf(`{"type":"header","format":2,"game":"absent","seed":7,"rules":{},"map":null,`+
		`"referee":{"sha256":%q,"seats":[1,4],"best":%q,"dialect":%q,"protocol":"gavel","repeatable":true},"limits":{%s},"players":[%s]}%s`+"\n",
		strings.Repeat("0", 64), best, dialect, limits, strings.Join(players, ","), records)))
	if err != nil {
		t.Fatal(err)
	}
	s := &scripted{Replay: r}
	if _, s.board, err = r.Header.Board(); err != nil {
		t.Fatal(err)
	}
	return s
}

// atOnce has two rounds of simultaneous moves on a grid. Seat 1 wins with the lower score.
func atOnce(t testing.TB) *scripted {
	return refereed(t, 2, "high", "json", `"turn_ms":100,"setup_ms":1000`, `
{"type":"step","step":0,"setup":[{"home":0},{"home":3}],"ask":[{"seat":0,"state":{"card":"ace"}},{"seat":1,"state":{"card":"two"}}],"picture":{"grid":["....","...."]},"background":{"grid":[".#..","..\u001b."]}}
{"type":"setup","seat":0,"ms":1}
{"type":"setup","seat":1,"ms":1}
{"type":"turn","turn":0,"seat":0,"move":{"go":"W"},"ms":1,"stalled_ms":2500}
{"type":"turn","turn":1,"seat":1,"move":{"go":"E"},"ms":2}
{"type":"step","step":1,"moves":[{"seat":0,"move":{"go":"W"}},{"seat":1,"move":{"draws":"king"},"to":[1]}],"ask":[{"seat":0,"state":1},{"seat":1,"state":2}],"scores":[3,1],"picture":{"grid":["0..1","...7"]}}
{"type":"turn","turn":2,"seat":0,"move":{"go":"up"},"ms":1,"fault":"illegal","detail":"there is a wall"}
{"type":"turn","turn":3,"seat":1,"move":{"go":"S"},"ms":2}
{"type":"step","step":2,"illegal":[{"seat":0,"detail":"there is a wall"}],"scores":[9007199254740993,1],"over":true,"ranks":[2,1],"reason":"<b>home</b>\u001b[2J","picture":{"grid":["....","...1"]}}
{"type":"result","scores":[9007199254740993,1],"ranks":[2,1],"faults":[1,0],"reason":"<b>home</b>\u001b[2J"}`)
}

// textDuel has text bots, a chess clock and shapes. Seat 1 leads, and forfeits.
func textDuel(t testing.TB) *scripted {
	return refereed(t, 2, "high", "text", `"turn_ms":0,"setup_ms":1000,"bank_ms":500,"forfeit":true`, `
{"type":"step","step":0,"ask":[{"seat":0,"text":"go\n","until":"best"},{"seat":1,"text":"wait\n","lines":0}],"background":{"size":[20,10],"shapes":[{"rect":[0,0,20,10],"color":"#dddddd"}]}}
{"type":"setup","seat":0,"ms":1}
{"type":"setup","seat":1,"ms":1}
{"type":"turn","turn":0,"seat":0,"move":{"text":"info depth 1\nbest e4"},"bank_ms":500,"ms":30}
{"type":"step","step":1,"ask":[{"seat":1,"text":"go\n"}],"scores":[0,5],"picture":{"size":[20,10],"shapes":[{"circle":[10,5,3],"seat":1,"label":"<img src=x onerror=\"hacked=1\">"},{"text":"</script>","at":[3,1]},{"line":[0,9,5,9],"seat":0}]}}
{"type":"turn","turn":1,"seat":1,"move":{},"bank_ms":500,"ms":1001,"fault":"timeout","detail":"no answer"}
{"type":"step","step":2,"scores":[0,5],"over":true}
{"type":"result","scores":[0,5],"ranks":[1,2],"faults":[0,1]}`)
}

func alone(t testing.TB) *scripted {
	return refereed(t, 1, "low", "json", `"turn_ms":100,"setup_ms":1000`, `
{"type":"step","step":0,"ask":[{"seat":0,"state":{}}]}
{"type":"setup","seat":0,"ms":1}
{"type":"turn","turn":0,"seat":0,"move":{"tour":[2,0,1]},"ms":1}
{"type":"step","step":1,"scores":[1234],"over":true}
{"type":"result","scores":[1234],"ranks":[1],"faults":[0]}`)
}

// conceal leaves what one seat was told.
func (s *scripted) conceal(seat int) *scripted {
	s.Header = replay.Conceal(s.Header, []int{seat}).(*replay.Header)
	s.Result = replay.Conceal(s.Result, []int{seat}).(*replay.Result)
	for i, record := range s.Records {
		s.Records[i] = replay.Conceal(record, []int{seat})
	}
	return s
}

func TestTheTerminalShowsARefereedGame(t *testing.T) {
	for name, c := range map[string]struct {
		game       *scripted
		has, lacks []string
	}{
		"at once": {atOnce(t), []string{
			`sent: {"home":3}`, `sent: {"card":"ace"}`, "go W", "1 team-b: draws king (told to seat 1)", "scores     3 : 1",
			"0 # . 1\n. . \\x1b7\n", "stood still for 2500.0 ms", `answer: {"go":"up"}`,
			"team-b wins.", `The referee says: <b>home</b>\x1b[2J`, "do not follow the scores",
		}, []string{"team-a: go W"}},
		"text": {textDuel(t), []string{
			"Turns paid from a bank of 500 ms", "(bank 500 ms)", "… best e4", "answer: info depth 1\n", "sent: wait\n           sent: go\n",
			"It forfeits", "team-a wins.", "team-b forfeited",
		}, []string{`"text"`}},
		"alone":     {alone(t), []string{"tour 2, 0, 1", "team-a scores 1,234.", "lowest score"}, []string{"wins"}},
		"concealed": {atOnce(t).conceal(0), []string{"A partial copy", "(not in this copy)", "ace"}, []string{"seed", "two", "king"}},
	} {
		terminal, shown := &Terminal{Board: c.game.board}, ""
		if err := c.game.Walk(nil, func(record replay.Record, state game.State) error {
			shown += terminal.Record(record, state) + terminal.Picture()
			return nil
		}); err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		for _, want := range c.has {
			if !strings.Contains(shown, want) {
				t.Errorf("%s lacks %q:\n%s", name, want, shown)
			}
		}
		for _, unwanted := range c.lacks {
			if strings.Contains(shown, unwanted) {
				t.Errorf("%s has %q:\n%s", name, unwanted, shown)
			}
		}
		if text.Lines(shown) != shown {
			t.Errorf("%s has a control character: %q", name, shown)
		}
	}
}

func visitAtOnce(v visit) {
	url := atOnce(v.t).page(v.t, PageOptions{})
	v.open(url, 2)
	v.hasScores("9,007,199,254,740,993 1")
	v.says("#ending", "team-b wins.", "The referee says: <b>home</b>", "do not follow the scores")
	v.says("#steps", "illegal: there is a wall", `{"go":"up"}`, "team-b plays go S")
	if v.paints(0, 0, 1) != 0 || v.paints(1, 0.7, 1) == 0 {
		v.t.Error("the last picture does not have seat 1's piece alone")
	}
	v.Press(kb.ArrowLeft)
	showing(v.Browser, 1)
	v.hasScores("3 1")
	v.says("#where", "Turns 0–1 of 0–3")
	v.Click("#steps summary")
	v.says("#steps", "team-a plays go W", `{"card":"ace"}`, "team-b: draws king (told to seat 1)", "stood still for 2500.0 ms")
	if v.paints(0, 0, 0.3) == 0 || v.paints(0, 0.3, 1) != 0 {
		v.t.Error("seat 0's piece is not on the left")
	}
	v.Wait(`location.hash === "#turn=0"`)
	v.Do(chromedp.Evaluate[chromedp.Void](`location.hash = "turn=3"`))
	showing(v.Browser, 2)

	v.open(atOnce(v.t).conceal(0).page(v.t, PageOptions{})+"#turn=1", 1)
	v.says(".bar", "partial copy")
	v.says("#steps", "team-b moves (not in this copy)")
	v.open(alone(v.t).page(v.t, PageOptions{}), 1)
	v.says("#ending", "team-a scores 1,234.", "lowest score")
}

func visitTextDuel(v visit) {
	v.open(textDuel(v.t).page(v.t, PageOptions{}), 2)
	v.says("#ending", "team-a wins.", "team-b forfeited")
	v.says("#steps", "1,001 of 1,000 ms", "It forfeits")
	v.says(".charts", "Milliseconds in the bank")
	if v.paints(1, 0.4, 0.6) == 0 || v.paints(0, 0, 0.3) == 0 {
		v.t.Error("the shapes lack their seats' colours")
	}
	x, y := v.at("board", 0.5, 0.5)
	v.Point(x, y)
	v.Wait(`!document.getElementById("tip").hidden`)
	v.says("#tip", `<img src=x onerror="hacked=1">`, "team-b")
	if testbrowser.Eval[bool](v.Browser, `Boolean(window.hacked || document.querySelector("img") || document.scripts.length !== 2)`) {
		v.t.Error("a picture became markup")
	}
	v.Press(kb.ArrowLeft)
	showing(v.Browser, 1)
	v.says("#steps", "plays … best e4", "info depth 1\nbest e4")
}

// visitLiveRefereed follows a game whose length is not known.
func visitLiveRefereed(v visit) {
	s := atOnce(v.t)
	live, err := NewLive(s.Header, s.board)
	if err != nil {
		v.t.Fatal(err)
	}
	server := httptest.NewServer(live)
	defer server.Close()
	defer live.Stop()
	v.Open(server.URL)
	showing(v.Browser, 0)
	v.Press("<<<" + kb.End)
	records := s.All()
	for _, record := range records[:7] {
		live.Add(record)
	}
	v.Wait(`document.querySelector(".score").textContent === "3" && document.getElementById("play").ariaLabel === "Pause"`)
	if v.Settle(); v.paints(0, 0, 0.3) == 0 {
		v.t.Error("the live page has no picture")
	}
	for _, record := range records[7:] {
		live.Add(record)
	}
	v.Wait(`!document.getElementById("ending").hidden`)
}
