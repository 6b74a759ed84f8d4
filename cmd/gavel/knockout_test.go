package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gavel-judge/gavel/internal/testbrowser"
)

func TestAKnockoutOnWorkersIsTheLocalOne(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	more := []string{"--format", "knockout", "--games", "2", "gain", "twin=gain", "greedy"}
	args := func(out string, flags ...string) []string {
		plain := r.contestArgs(out)
		at := slices.Index(plain, "--games")
		return slices.Concat(plain[:at], plain[at+2:], more, flags)
	}
	far := r.start(nil, args("far", "--listen", "127.0.0.1:0", "--jobs", "0")...)
	r.worker(far.url(), "a")
	r.worker(far.url(), "b")
	if got, want := far.result(), r.start(nil, args("near", "--jobs", "1")...).result(); got != want || !strings.Contains(got, `"reached":"winner"`) {
		t.Errorf("with workers:\n%swithout:\n%s", got, want)
	}
	r.start(nil, "standings", "--verify", "far").result()
}

func TestABracketWorksForEveryone(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	args := []string{"contest", "--format", "knockout", "--games", "2", "--extra-pairs", "1", "--tokens", "2", "--map", "grid:rows=3,cols=3"}
	for i := range 13 {
		args = append(args, fmt.Sprintf("an-entrant-with-a-long-name-%02d=%s", i+1, []string{"gain", "random", "greedy"}[i%3]))
	}
	whole := siteOf(t, dir, "k", args...)
	// The first two rounds have 20 indexes and 16. This leaves the second part played.
	for index := 26; index < 48; index++ {
		_ = os.Remove(filepath.Join(dir, "k", "games", fmt.Sprint(index, ".jsonl"))) // Some are spare.
	}
	gavel(t, dir, "standings", "k", "--html", "half", "--exclude", "an-entrant-with-a-long-name-02")
	gavel(t, dir, "standings", "k", "--html", "hidden", "--anonymous")
	half := filepath.Join(dir, "half")
	pageHas(t, whole, "index.html", "</b> wins", "then the better seed", "<th>Reached")
	pageHas(t, half, "projector.html", "Next, in the quarter-final", "the bracket stands as it was played", `class="side excluded"`)
	for _, name := range []string{"index.html", "projector.html"} {
		if page := pageHas(t, filepath.Join(dir, "hidden"), name, `class="tie`); strings.Contains(page, "long-name") || strings.Contains(page, `class="seed"`) {
			t.Errorf("under aliases, %s has a name or a seed", name)
		}
	}

	testbrowser.Each(t, func(t *testing.T, b *testbrowser.Browser) {
		for _, page := range []string{half + "/index.html", half + "/projector.html"} {
			b.Open("file://" + page)
			b.Survey()
		}
		b.Resize(1280, 720)
		b.Open("file://" + whole + "/projector.html")
		b.Settle()
		const fits = `[...document.querySelectorAll(".tie")].filter(tie => tie.offsetHeight <= tie.parentNode.offsetHeight && tie.getBoundingClientRect().bottom <= innerHeight).length`
		if ties := testbrowser.Eval[int](b, fits); ties != 15 {
			t.Errorf("%d of 15 ties have room on the projector", ties)
		}
		b.Follow(".round:last-child .tie")
		b.Wait(`document.querySelector("tr:target .chips a")`)
	})
}
