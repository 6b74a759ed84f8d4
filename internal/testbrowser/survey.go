package testbrowser

import (
	"fmt"
	"os"
	"strings"

	"github.com/chromedp/chromedp/kb"

	"github.com/gavel-judge/gavel/internal/testenv"
)

// Survey fails the test unless the open page works for everyone. It leaves the
// window at 1280 by 720, in light mode, with the focus moved.
func (b *Browser) Survey() {
	b.t.Helper()
	for _, problem := range b.problems() {
		b.t.Errorf("%s: %s", Eval[string](b, "location.pathname"), problem)
	}
}

// problems looks at the page at a phone's and a desktop's size, in dark and in light mode.
func (b *Browser) problems() (found []string) {
	b.t.Helper()
	b.loadAxe()
	for _, size := range [][2]int64{{390, 720}, {1280, 720}} {
		b.Resize(size[0], size[1])
		note := func(where string, problems []string) {
			for _, problem := range problems {
				found = append(found, fmt.Sprintf("%d pixels wide%s: %s", size[0], where, problem))
			}
		}
		for _, scheme := range []string{"dark", "light"} {
			b.Prefer(scheme)
			b.Settle()
			note(", "+scheme, Eval[[]string](b, runAxe))
		}
		if Eval[bool](b, "document.documentElement.scrollWidth > innerWidth") {
			note("", []string{"the page scrolls sideways"})
		}
		note(", by keyboard", b.tabThrough())
	}
	return found
}

// Settle waits until the page has drawn what it was about to.
func (b *Browser) Settle() {
	b.t.Helper()
	Eval[bool](b, `new Promise(done => requestAnimationFrame(() => requestAnimationFrame(() => done(true))))`)
}

func (b *Browser) loadAxe() {
	b.t.Helper()
	source, err := os.ReadFile(os.Getenv("GAVEL_TEST_AXE"))
	if err != nil {
		testenv.Lack(b.t, "this test needs GAVEL_TEST_AXE, the path of axe.min.js from the npm package axe-core")
	}
	Eval[bool](b, "(function () {\n"+string(source)+"\nreturn true })()")
}

// runAxe does not let axe fetch stylesheets, which a page's policy would refuse.
// It saves the time of the rules whose findings would be left out as too slight.
const runAxe = `axe.run({preload: false, resultTypes: ["violations"], rules: {
	...Object.fromEntries(axe._audit.rules.filter(r => r.impact === "minor" || r.impact === "moderate").map(r => [r.id, {enabled: false}])),
	"target-size": {enabled: true},
}}).then(({violations}) => violations
	.filter(v => v.impact === "serious" || v.impact === "critical")
	.map(v => v.id + ", " + v.nodes.length + " times, as in " + v.nodes[0].target + ": " + v.nodes[0].failureSummary))`

// watchFocus puts the focus on the page's first control, and keeps in "unreached"
// those that have not had it, and in "ringless" those on which it could not be seen.
const watchFocus = `(() => {
	const controls = [...document.querySelectorAll("a[href], button, input:not([type=radio]), select, textarea, summary, [tabindex='0']")]
		.filter(e => !e.matches(":disabled") && e.checkVisibility({visibilityProperty: true}));
	Object.assign(window, {unreached: new Set(controls.slice(1)), ringless: new Set()});
	controls[0]?.focus();
	window.onkeyup = () => {
		const e = document.activeElement, style = getComputedStyle(e), box = e.getBoundingClientRect();
		if (!unreached.delete(e)) return;
		const reach = parseFloat(style.outlineOffset) + 1;
		let hidden = style.outlineStyle === "none";
		for (let outer = e.parentElement; outer !== document.body; outer = outer.parentElement) {
			const edge = outer.getBoundingClientRect();
			const clipped = [box.left - edge.left, box.top - edge.top, edge.right - box.right, edge.bottom - box.bottom].filter(room => room < reach);
			hidden ||= getComputedStyle(outer).overflow !== "visible" && clipped.length > 2;
		}
		if (hidden) ringless.add(e);
	};
	return unreached.size;
})()`

// tabThrough presses Tab until each control has had the focus.
func (b *Browser) tabThrough() []string {
	b.t.Helper()
	// A pane that scrolls and a field with several parts take presses too.
	const spare = 40
	left := Eval[int](b, watchFocus)
	for budget := left + spare; left > 0 && budget > 0; left = Eval[int](b, "[...unreached].filter(e => e.isConnected).length") {
		b.Press(strings.Repeat(kb.Tab, left))
		budget -= left
	}
	return Eval[[]string](b, `[
		...[...unreached].filter(e => e.isConnected).map(e => "Tab does not reach " + e.outerHTML.slice(0, 120)),
		...[...ringless].map(e => "the focus does not show on " + e.outerHTML.slice(0, 120)),
	].slice(0, 5)`)
}
