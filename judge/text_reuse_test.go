package judge_test

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"github.com/gavel-judge/gavel/judge"
	"github.com/gavel-judge/gavel/judge/referee"
	"github.com/gavel-judge/gavel/judge/replay"
)

func TestATextBotIsKeptOnlyIfItsGameSaysSo(t *testing.T) {
	const counts = "read; print=1; read; print=2; read; print=3; hang"
	ask, parting := lines(1, "new\n"), lines(0, "bye\n")
	for name, c := range map[string]struct {
		script       string
		asks         []referee.Ask
		reuse, fresh bool
		want         string
	}{
		"by default":        {counts, []referee.Ask{ask}, false, false, "111"},
		"with reuse_bots":   {counts, []referee.Ask{ask}, true, false, "123"},
		"with --fresh":      {counts, []referee.Ask{ask}, true, true, "111"},
		"told at the end":   {counts, []referee.Ask{ask, parting}, true, false, "111"},
		"one that exits":    {"read; print=1", []referee.Ask{ask}, true, false, "111"},
		"one that dies too": {"read; print=1; read; exit=3", []referee.Ask{ask}, true, false, "111"},
	} {
		t.Run(name, func(t *testing.T) {
			g := textGame(t, c.script, c.asks...)
			g.Info().ReuseBots, g.Limits.Fresh = c.reuse, c.fresh
			var got strings.Builder
			g.Hooks.Turn = func(turn *replay.Turn) { got.Write(bytes.Trim(turn.Move, `{"text:\n}`)) }
			var j judge.Judge
			defer j.Close()
			for range 3 {
				var out bytes.Buffer
				if result, err := j.Play(t.Context(), g, &out); err != nil || slices.Max(result.Faults) > 0 {
					t.Fatalf("%v\n%s", err, &out)
				}
			}
			if got.String() != c.want {
				t.Errorf("three games have the answers %s, want %s", &got, c.want)
			}
		})
	}
}
