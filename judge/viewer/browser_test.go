package viewer

import (
	"fmt"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/gavel-judge/gavel/internal/testbrowser"
	"github.com/gavel-judge/gavel/judge"
	"github.com/gavel-judge/gavel/judge/game"
	"github.com/gavel-judge/gavel/judge/replay"
	"github.com/gavel-judge/gavel/judge/viewer/internal/scene"
)

// A visit is a browser on a game's page.
type visit struct {
	*testbrowser.Browser
	t *testing.T
}

func (v visit) says(selector string, wants ...string) {
	v.t.Helper()
	got := v.Text(selector)
	for _, want := range wants {
		if !strings.Contains(got, want) {
			v.t.Errorf("%s lacks %q: %q", selector, want, got)
		}
	}
}

func (v visit) hasScores(want string) {
	v.t.Helper()
	if got := testbrowser.Eval[string](v.Browser, `[...document.querySelectorAll(".score")].map(e => e.textContent).join(" ")`); got != want {
		v.t.Errorf("the scores are %s, not %s", got, want)
	}
}

// at returns the point of the window at shares of an element's width and height.
func (v visit) at(id string, across, down float64) (x, y float64) {
	box := testbrowser.Eval[struct{ X, Y, W, H float64 }](v.Browser,
		fmt.Sprintf(`(b => ({X: b.x, Y: b.y, W: b.width, H: b.height}))(document.getElementById(%q).getBoundingClientRect())`, id))
	return box.X + across*box.W, box.Y + down*box.H
}

// find asks for a place by its id, and returns the details that appear.
func (v visit) find(query string) string {
	testbrowser.Eval[bool](v.Browser, `(f => { f.value = ""; return f.dispatchEvent(new Event("input")) })(document.getElementById("find"))`)
	v.Wait(`document.getElementById("tip").hidden`)
	v.Press("/" + query)
	v.Settle()
	testbrowser.Eval[bool](v.Browser, `(document.activeElement.blur(), true)`)
	return strings.Join(strings.Fields(v.Text("#tip")), " ")
}

func (v visit) finds(query, want string) {
	v.t.Helper()
	if got := v.find(query); got != want {
		v.t.Errorf("%s shows %q, not %q", query, got, want)
	}
}

// paints counts the board's pixels that have a seat's colour, between shares of its width.
func (v visit) paints(seat int, from, to float64) int {
	return testbrowser.Eval[int](v.Browser, fmt.Sprintf(`(() => {
		const want = getComputedStyle(document.querySelectorAll("#seats path")[%d]).fill, board = document.getElementById("board");
		const {data} = board.getContext("2d").getImageData(%g * board.width, 0, %g * board.width, board.height);
		let count = 0;
		for (let i = 0; i < data.length; i += 4) count += data[i + 3] === 255 && want === "rgb(" + data[i] + ", " + data[i + 1] + ", " + data[i + 2] + ")";
		return count;
	})()`, seat, from, to-from))
}

// TestPages shares one browser, which is slow to start.
func TestPages(t *testing.T) {
	b := testbrowser.Start(t)
	for _, test := range []struct {
		name string
		run  func(visit)
	}{
		{"voronoi", visitVoronoi}, {"punter", visitPunter}, {"controls", visitControls}, {"hostile text", visitHostile},
		{"cut off and redacted", visitPartial}, {"phone and dark", visitPhone}, {"no board", visitBoardless}, {"live", visitLive},
		{"large map", visitLarge}, {"labels", visitLabels},
		{"keys", visitKeys}, {"zoom", visitZoomed}, {"long log", visitLongLog}, {"touch", visitByTouch}, {"stats", visitStats},
		{"large field", visitLargeField},
		{"at once", visitAtOnce}, {"text and shapes", visitTextDuel}, {"live and refereed", visitLiveRefereed},
	} {
		t.Run(test.name, func(t *testing.T) {
			test.run(visit{b.For(t), t})
			if errors := b.TakeErrors(); errors != nil {
				t.Errorf("the console has errors: %q", errors)
			}
		})
	}
}

// open loads a page, and checks at the test's end that it asked for nothing else.
func (v visit) open(url string, position int) {
	// Where an earlier test left the mouse, it might put a seat in the spotlight.
	v.Point(0, 0)
	before := len(v.Requests())
	v.Open(url)
	showing(v.Browser, position)
	v.Settle() // The first frame may change the layout, and so ask for a second.
	v.t.Cleanup(func() {
		for _, request := range v.Requests()[before:] {
			if !strings.HasPrefix(request, "file://") || !strings.HasSuffix(request, "/game.html") {
				v.t.Errorf("the page asked for %s", request)
			}
		}
	})
}

func visitVoronoi(v visit) {
	v.open(voronoiRow(v.t).page(v.t, PageOptions{}), 4)
	v.hasScores("7 24")
	v.says("#ending", "team-b wins by 17")
	v.says("#steps", "team-b loses the turn", "illegal: vertex 12 already holds seat 0's token")
	v.finds("12", "vertex 12, value 4 territory: team-a token: team-a")
	v.finds("14", "vertex 14, value 16 territory: team-b")
	v.finds("13 14", "edge 13–14, length 1 path to a token: team-b")
	if v.paints(0, 0.4, 0.6) == 0 || v.paints(1, 0, 0.55) != 0 {
		v.t.Error("at the end, the middle vertex is not painted as seat 0's")
	}

	v.Press(kb.ArrowLeft + kb.ArrowLeft)
	showing(v.Browser, 2)
	v.hasScores("3 28")
	v.says("#steps", "team-b puts a token on vertex 13 (value 8) and takes 3 vertices")
	v.finds("12", "vertex 12, value 4 territory: team-b")
	if v.paints(0, 0.45, 1) != 0 || v.paints(1, 0.4, 0.6) == 0 {
		v.t.Error("after turn 1, the middle vertex is not painted as seat 1's")
	}

	v.Press(kb.Home)
	showing(v.Browser, 0)
	v.hasScores("0 0")
	v.finds("10", "vertex 10, value 1")
	x, y := v.at("board", 0.5, 0.5)
	v.Point(x, y)
	v.Wait(`document.getElementById("tip").textContent === "vertex 12, value 4"`)
}

func visitPunter(v visit) {
	url := punterGrid(v.t).page(v.t, PageOptions{})
	v.open(url, 7)
	v.hasScores("13 −25")
	v.finds("1-0", "river 0–1 claim: team-a option: team-b")
	v.finds("2-5", "river 2–5 claim: team-b")
	v.finds("3-4", "river 3–4")
	v.finds("0", "site 0, a mine future 0–2, kept: team-a future 0–5, lost: team-b")

	v.Do(chromedp.Evaluate[chromedp.Void](`location.hash = "turn=1"`))
	showing(v.Browser, 2)
	v.hasScores("−8 −26")
	v.finds("0-1", "river 0–1")
	v.finds("2", "site 2 future 0–2, open: team-a")
	before := v.paints(0, 0.55, 0.7)
	v.Click("#forward")
	showing(v.Browser, 3)
	v.says("#steps", "team-a splurges on 2 rivers, from site 0 to 2, and keeps 1 future")
	if after := v.paints(0, 0.55, 0.7); after < before+300 {
		v.t.Errorf("the splurge took seat 0's colour from %d pixels to only %d", before, after)
	}
}

func visitControls(v visit) {
	s := newScripted(v.t, judge.Options{Game: "voronoi"}, 2).setUp()
	s.play(vertex(0), vertex(1), vertex(2), vertex(2), vertex(4), vertex(5), vertex(6), vertex(7), vertex(7))
	url := s.finish().page(v.t, PageOptions{})
	v.open(url+"#turn=5", 6)
	v.says("#turn", "Turn 5")

	for _, position := range []int{9, 4} { // It goes round at the end.
		v.Click("#fault")
		showing(v.Browser, position)
	}
	v.Wait(`location.hash === "#turn=3"`)
	v.Click("#back")
	showing(v.Browser, 3)
	v.Click("#link")
	v.Wait(`location.hash === "#turn=2"`)
	v.Reload()
	showing(v.Browser, 3)

	x, y := v.at("scrub", 0.25, 0.5)
	toX, _ := v.at("scrub", 0.74, 0.5)
	v.Do(chromedp.DragAndDropXY(x, y, toX, y))
	showing(v.Browser, 15)
	x, y = v.at("time-chart", 0.01, 0.5)
	v.Do(chromedp.MouseClickXY(x, y))
	showing(v.Browser, 0)

	v.Press(">>>")
	v.Click("#play")
	showing(v.Browser, 20)
	v.Wait(`document.getElementById("play").ariaLabel === "Play"`)
	v.Press("<<<<<")
	v.Click("#play")
	v.Wait(`Number(document.body.dataset.ready) < 20 && document.getElementById("play").ariaLabel === "Pause"`)
	v.Click("#play")
	v.Wait(`document.getElementById("play").ariaLabel === "Play"`)

	v.Press(kb.End)
	showing(v.Browser, 20)
	picture := func() string {
		v.Settle()
		return testbrowser.Eval[string](v.Browser, `document.getElementById("board").toDataURL()`)
	}
	whole := picture()
	v.Press("++")
	zoomed := picture()
	v.Press("d")
	if panned := picture(); zoomed == whole || panned == zoomed {
		v.t.Error("zooming or panning left the board as it was")
	}
	if v.Press("0"); picture() != whole {
		v.t.Error("0 does not bring back the whole board")
	}
	v.Click(".seat")
	if v.Settle(); v.paints(0, 0, 1) == 0 || v.paints(1, 0, 1) != 0 {
		v.t.Error("the spotlight on seat 0 does not fade seat 1")
	}
	v.Click("#help")
	v.says("#keys[open]", "Next fault")
}

func visitHostile(v visit) {
	const hostile = `</script><img src=x onerror="window.hacked=1"><!--<script>` + "\u2028{{.}}&amp;"
	s := newScripted(v.t, judge.Options{Game: "voronoi"}, 2).setUp()
	s.Header.Players[0].Name, s.Header.MapName, s.Header.Variant = hostile, hostile, hostile
	turn := s.play(vertex(0))
	turn.Note, turn.Log, turn.Raw, turn.Detail = "n"+hostile, "l"+hostile+"\xff", "r"+hostile, "d"+hostile
	v.open(s.finish().page(v.t, PageOptions{Links: []Link{{hostile, "javascript:hacked=1"}}})+"#turn=0", 1)
	v.find("0")
	for selector, want := range map[string]string{
		"title": hostile, "h1": hostile, "nav a": hostile, ".facts": hostile, ".seat .name": hostile, "#tip": hostile,
		".note": "n" + hostile, ".log": "l" + hostile, ".answer": "r" + hostile, "#steps .notice": "d" + hostile,
	} {
		if got := testbrowser.Eval[string](v.Browser, fmt.Sprintf("document.querySelector(%q).textContent", selector)); !strings.Contains(got, want) {
			v.t.Errorf("%s holds %q", selector, got)
		}
	}
	v.Press(kb.End)
	showing(v.Browser, s.turns)
	v.says("#ending", `</script><img src=x onerror=`)
	if testbrowser.Eval[bool](v.Browser, `Boolean(window.hacked || document.querySelector("img, [href^=javascript]") || document.scripts.length !== 2)`) {
		v.t.Error("the text became markup")
	}
}

func visitPartial(v visit) {
	s := newScripted(v.t, judge.Options{Game: "voronoi"}, 2)
	v.open(s.page(v.t, PageOptions{}), 0)
	v.says("#ending", "cut off after 0 of 20 turns")

	s.Header.Unofficial = true
	s.setUp().play(vertex(0), vertex(1), vertex(2)).Log = "a secret"
	s.Records = append(s.Records, &replay.Setup{Seat: 1, Retry: true, Exchange: replay.Exchange{Fault: replay.Crash, Log: "a secret"}})
	v.open(s.page(v.t, PageOptions{Redact: true}), 4)
	v.says("#ending", "cut off after 3 of 20 turns")
	v.says("#steps", "team-b fails to restart")
	v.says(".bar", "public copy", "unofficial")
	if testbrowser.Eval[bool](v.Browser, `document.documentElement.outerHTML.includes("a secret")`) {
		v.t.Error("a redacted page holds a log")
	}
}

func visitPhone(v visit) {
	s := newScripted(v.t, judge.Options{Game: "punter"}, 17).setUp()
	s.Header.Players[0].Name = strings.Repeat("W", 60)
	v.Resize(360, 700)
	defer v.Resize(1280, 720)
	v.Prefer("dark")
	defer v.Prefer("light")
	v.open(s.claimAll().page(v.t, PageOptions{}), s.turns)
	if width := testbrowser.Eval[int](v.Browser, "document.documentElement.scrollWidth"); width > 360 {
		v.t.Errorf("the page is %d pixels wide on a phone of 360", width)
	}
	const look = `[getComputedStyle(document.body).backgroundColor, document.getElementById("board").toDataURL()]`
	dark := testbrowser.Eval[[]string](v.Browser, look)
	v.Click("#theme")
	v.Settle()
	if light := testbrowser.Eval[[]string](v.Browser, look); light[0] == dark[0] || light[1] == dark[1] {
		v.t.Errorf("the theme's button left the page (%s) or the board as it was", light[0])
	}
	if v.paints(16, 0, 1) == 0 {
		v.t.Error("the seventeenth seat's colour is not on the board")
	}
}

// visitLarge covers a board whose edges are drawn straight into pixels.
func visitLarge(v visit) {
	s := newScripted(v.t, judge.Options{Game: "punter", Maps: []string{"island:sites=5000"}}, 2).setUp().claimAll()
	v.open(s.page(v.t, PageOptions{}), s.turns)
	if first, second := v.paints(0, 0, 1), v.paints(1, 0, 1); min(first, second) < s.turns/2 {
		v.t.Errorf("the seats' %d rivers cover %d and %d pixels", s.turns, first, second)
	}
	v.Press(kb.Home)
	if showing(v.Browser, 0); v.paints(0, 0, 1)+v.paints(1, 0, 1) > 0 {
		v.t.Error("rivers are painted before they are claimed")
	}
}

// visitLabels checks that no site's id is written over a river.
func visitLabels(v visit) {
	path := tempFile(v.t, "diamond.json", `{"sites":[{"id":0,"x":0,"y":1},{"id":1,"x":1,"y":0},{"id":2,"x":2,"y":1},{"id":3,"x":1,"y":2}],
		"rivers":[{"source":0,"target":1},{"source":1,"target":2},{"source":2,"target":3},{"source":3,"target":0}],"mines":[0]}`)
	s := newScripted(v.t, judge.Options{Game: "punter", Maps: []string{path}}, 2).setUp().claimAll()
	v.open(s.page(v.t, PageOptions{}), s.turns)
	// With the ids noted and left out, the board must be bare where they go.
	testbrowser.Eval[bool](v.Browser, `(pen => {
		window.ids = {};
		pen.fillText = pen.strokeText = (text, x, y) => { ids[text] = [x, y] };
		return true;
	})(document.getElementById("board").getContext("2d"))`)
	v.Press("0")
	v.Wait(`Object.keys(ids).length === 4`)
	covered := testbrowser.Eval[[]string](v.Browser, `Object.keys(ids).filter(id => {
		const {data} = document.getElementById("board").getContext("2d").getImageData(ids[id][0] - 7, ids[id][1] - 4, 14, 8);
		return data.some((level, i) => level !== data[i % 4]);
	})`)
	if len(covered) > 0 {
		v.t.Errorf("%v are written over something", covered)
	}
}

// plainBoard hides that a board can be drawn.
type plainBoard struct{ game.Board }

func visitBoardless(v visit) {
	s := voronoiRow(v.t)
	g, err := stage(s.Replay, plainBoard{s.board}, false)
	var page strings.Builder
	if err == nil {
		err = replayPage{Game: g, Figure: scene.NewFigure(plainBoard{s.board})}.write(&page)
	}
	if err != nil {
		v.t.Fatal(err)
	}
	v.open("file://"+tempFile(v.t, "game.html", page.String())+"#turn=1", 2)
	v.hasScores("3 28")
	v.says("#steps", "team-b plays vertex 13")
}

func visitLive(v visit) {
	s := voronoiRow(v.t)
	live, err := NewLive(s.Header, s.board)
	if err != nil {
		v.t.Fatal(err)
	}
	server := httptest.NewServer(live)
	defer server.Close()
	defer live.Stop()
	records := s.All()
	live.Add(records[0])
	v.Open(server.URL)
	showing(v.Browser, 0)
	v.Press(">>>")
	for _, record := range records[1:5] {
		live.Add(record)
	}
	showing(v.Browser, 2)
	v.hasScores("3 28")
	v.says(".bar", "live")
	for _, record := range records[5:] {
		live.Add(record)
	}
	v.Wait(`!document.getElementById("ending").hidden && document.getElementById("live").hidden`)
	v.hasScores("7 24")
}
