package viewer

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/gavel-judge/gavel/internal/testbrowser"
	"github.com/gavel-judge/gavel/judge"
	"github.com/gavel-judge/gavel/judge/game"
	"github.com/gavel-judge/gavel/judge/replay"
)

func (v visit) holds(what, expression string) {
	v.t.Helper()
	if v.Settle(); !testbrowser.Eval[bool](v.Browser, "Boolean("+expression+")") {
		v.t.Errorf("it is not so that %s", what)
	}
}

// crashes is a game on 100 vertices in which turns 1, 3 and 5 end in a long log.
func crashes(t testing.TB) *scripted {
	s := newScripted(t, judge.Options{Game: "voronoi", Maps: []string{"grid"}}, 2).setUp()
	for _, id := range []int{0, 99, 50} {
		s.play(vertex(id)).Stats = map[string]float64{"depth": float64(id), "<b>": 0.25}
		turn := s.play(game.Pass)
		turn.Fault, turn.Detail, turn.Log = replay.Crash, "it exited with status 1", strings.Repeat("thinking\n", 400)+"ZeroDivisionError"
	}
	return s.finish()
}

func TestAGameWorksForEveryone(t *testing.T) {
	testbrowser.Each(t, func(t *testing.T, b *testbrowser.Browser) {
		v := visit{b, t}
		v.open(crashes(t).page(t, PageOptions{}), 20)
		v.Press("f")
		showing(b, 2)
		v.says("#steps", "it exited with status 1")
		v.Survey()

		v.open(textDuel(t).page(t, PageOptions{}), 2)
		if v.paints(1, 0.4, 0.6) == 0 {
			t.Error("the referee's picture is not drawn")
		}
		v.Press(kb.Home + " ")
		showing(b, 2)
		v.Survey()
		t.Run("hostile text", func(t *testing.T) { visitHostile(visit{b.For(t), t}) })
	})
}

func visitKeys(v visit) {
	v.open(crashes(v.t).page(v.t, PageOptions{})+"#turn=2", 3)
	v.says("#where", "Turn 2 of 0–19")
	for _, c := range []struct {
		event    string
		position int
	}{{`{key: "F"}`, 4}, {`{key: "f", shiftKey: true}`, 2}} { // as under Caps Lock
		testbrowser.Eval[bool](v.Browser, `document.body.dispatchEvent(new KeyboardEvent("keydown", {bubbles: true, ...`+c.event+`}))`)
		showing(v.Browser, c.position)
	}
	v.Press("/12" + kb.Escape + kb.ArrowRight)
	showing(v.Browser, 3)
	v.holds("Esc empties Find", `document.getElementById("find").value === "" && document.getElementById("tip").hidden`)
	v.Click(".seat")
	v.Press("<<< ")
	v.holds("Space plays, and leaves the seat chosen", `document.getElementById("play").ariaLabel === "Pause" && document.querySelector(".seat").ariaPressed === "true"`)
}

func visitZoomed(v visit) {
	const pointer = `!document.getElementById("offscreen").hidden`
	v.open(crashes(v.t).page(v.t, PageOptions{})+"#turn=0&seat=1&view=5,0,0", 1)
	v.holds("the address chooses a seat", `document.querySelectorAll(".seat")[1].ariaPressed === "true"`)
	v.holds("a move in view has no pointer", "!"+pointer)
	v.Press(kb.ArrowRight + kb.ArrowRight)
	showing(v.Browser, 3)
	v.holds("a move out of view has a pointer", pointer)
	v.Click("#offscreen")
	v.holds("the pointer leads to the move", "!"+pointer)
	v.holds("the link has the seat and the zoom", `document.getElementById("link").hash === "#turn=2&seat=1&view=5,1,1"`)
}

func visitLongLog(v visit) {
	const atEnd = `(log => log.scrollHeight - log.scrollTop - log.clientHeight < 2 &&
		log.getBoundingClientRect().bottom <= document.getElementById("story").getBoundingClientRect().bottom)(document.querySelector(".log"))`
	v.open(crashes(v.t).page(v.t, PageOptions{})+"#turn=1", 2)
	v.holds("the end of the log shows", atEnd)
	testbrowser.Eval[int](v.Browser, `document.querySelector(".log").scrollTop = 0`)
	v.Press("f")
	showing(v.Browser, 4)
	v.holds("the end of the next log shows", atEnd)
}

func visitByTouch(v visit) {
	v.Resize(390, 720)
	defer v.Resize(1280, 720)
	v.open(crashes(v.t).page(v.t, PageOptions{})+"#turn=1", 2)
	v.holds("the fault's cause is on the first screen", `document.querySelector("#steps .notice").getBoundingClientRect().bottom < 720`)
	testbrowser.Eval[bool](v.Browser, `(document.getElementById("score-chart").scrollIntoView({block: "center"}), true)`)
	x, y := v.at("score-chart", 0.6, 0.5)
	swipe := func(dx, dy float64) {
		for i, kind := range []input.DispatchTouchEventType{"touchStart", "touchMove", "touchMove", "touchEnd"} {
			points := []*input.TouchPoint{{X: x + dx*float64(i), Y: y + dy*float64(i)}}
			if kind == "touchEnd" {
				points = points[:0]
			}
			v.Do(chromedp.Func(func(ctx context.Context, _ *chromedp.Target) error {
				_, err := chromedp.Call(ctx, input.DispatchTouchEvent, input.DispatchTouchEventParams{Type: kind, TouchPoints: points})
				return err
			}))
		}
	}
	swipe(100, 0)
	showing(v.Browser, 20)
	swipe(1, 30)
	v.holds("a swipe down the page keeps the turn", `document.body.dataset.ready === "20"`)
}

func visitStats(v visit) {
	s := crashes(v.t)
	v.open(s.page(v.t, PageOptions{})+"#turn=2", 3)
	v.says("#steps", "<b> 0.25 · depth 99")
	v.holds("both numbers can be charted", `document.getElementById("stat").checkVisibility() && document.getElementById("stat").length === 2`)
	v.open(s.page(v.t, PageOptions{Redact: true})+"#turn=2", 3)
	v.holds("a public copy has no such numbers", fmt.Sprintf(`document.getElementById("stats").hidden && !document.getElementById("data").text.includes(%q)`, "depth"))
}
