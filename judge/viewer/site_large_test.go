package viewer

import (
	"bytes"
	"fmt"
	"net/http/httptest"
	"os"
	"path/filepath"
	"testing"

	"github.com/gavel-judge/gavel/judge"
	"github.com/gavel-judge/gavel/judge/bot"
	"github.com/gavel-judge/gavel/judge/contest"
	"github.com/gavel-judge/gavel/judge/replay"
)

// largeField is a gauntlet of scripted games, in which the first entrant meets every other twice.
func largeField(b testing.TB, entrants int) *contest.Folder {
	check := func(err error) {
		b.Helper()
		if err != nil {
			b.Fatal(err)
		}
	}
	spec := contest.Spec{Kind: contest.Gauntlet, Games: 2, Seed: 1}
	for i := range entrants {
		spec.Entrants = append(spec.Entrants, bot.Bot{Name: fmt.Sprintf("entrant-%04d", i), Kind: bot.Bundled, Args: []string{"random"}})
	}
	var err error
	spec.Settings, _, err = judge.Options{Maps: []string{"grid:rows=3,cols=3"}, Rules: map[string]string{"tokens": "1"}}.Settings(nil)
	check(err)
	folder, err := contest.Create(filepath.Join(b.TempDir(), "contest"), spec)
	check(err)
	for index := range folder.Planned() {
		g, err := folder.Game(folder.Fixture(index))
		check(err)
		s := &scripted{Replay: &replay.Replay{Header: g.Header()}, board: g.Board}
		s.state, err = g.Board.Start(g.Variant.Rules, 2)
		check(err)
		s.setUp().play(vertex(index%4), vertex(4+index%5))
		s.finish().Result.Index = &index
		var lines bytes.Buffer
		for _, record := range s.All() {
			check(replay.NewWriter(&lines).Write(record))
		}
		check(os.WriteFile(folder.ReplayPath(index), lines.Bytes(), 0o644))
	}
	return folder
}

func visitLargeField(v visit) {
	server := httptest.NewServer(NewSite(largeField(v.t, 160), PageOptions{}))
	defer server.Close()
	const rows = `[...document.querySelectorAll("#standings tbody tr")].filter(row => row.checkVisibility()).length`
	v.Open(server.URL)
	v.holds("a long table starts folded", rows+" === 150")
	v.Click(".more")
	v.holds("it unfolds, and the focus goes on", rows+` === 160 && document.activeElement.closest("tr").sectionRowIndex === 150`)
	v.Open(server.URL + "/projector.html")
	v.says("footer", "10 more in the standings")
}
