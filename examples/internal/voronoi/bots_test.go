package voronoi

import (
	"bytes"
	"flag"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
	"testing"

	json "github.com/goccy/go-json"
	"pgregory.net/rapid"

	"github.com/gavel-judge/gavel/examples/internal/catalog"
	"github.com/gavel-judge/gavel/internal/testenv"
	rules "github.com/gavel-judge/gavel/judge/game/voronoi"
	"github.com/gavel-judge/gavel/protocol"
)

// ample is a time limit, in milliseconds, that no test comes near.
const ample = 600_000

// start returns a bundled bot. Serving it again is like reusing its process.
func start(spec string) (catalog.Serve, error) {
	words := strings.Fields(spec)
	flags := flag.NewFlagSet(words[0], flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	serve := Bots[slices.IndexFunc(Bots, func(b catalog.Bot) bool { return b.Name == words[0] })].Flags(flags)
	return serve, flags.Parse(words[1:])
}

// requests is what the judge sends a restarted bot whose turn it is.
func (g match) requests(setupMS, turnMS int) string {
	played := []protocol.Played[rules.Move]{}
	for turn, move := range g.moves {
		played = append(played, protocol.Played[rules.Move]{Seat: turn % g.seats, Move: g.wire(move)})
	}
	return fmt.Sprintf(`{"type":"setup","seat":%d,"players":%d,"time_ms":%d,"resumed":true,"rules":%s,"map":%s}`+"\n"+
		`{"type":"turn","turn":%d,"time_ms":%d,"moves":%s}`+"\n",
		g.seat(), g.seats, setupMS, g.rules(), g.m.JSON(), len(g.moves), turnMS, must(json.Marshal(played)))
}

// ask returns a bot's move, which must be legal, and its note.
func (g match) ask(t failer, bot catalog.Serve, setupMS, turnMS int) (int, string) {
	t.Helper()
	var out bytes.Buffer
	if err := bot(strings.NewReader(g.requests(setupMS, turnMS)), &out); err != nil {
		t.Fatalf("%v", err)
	}
	var answer struct {
		rules.Move
		Note string `json:"note"`
	}
	_, line, _ := bytes.Cut(out.Bytes(), []byte("\n"))
	if err := json.Unmarshal(line, &answer); err != nil {
		t.Fatalf("answer %s: %v", line, err)
	}
	if answer.Pass {
		return pass, answer.Note
	}
	v, ok := g.m.Find(*answer.Vertex)
	if !ok || slices.Contains(g.moves, int(v)) {
		t.Fatalf("answer %s is illegal after %v", line, g.moves)
	}
	return int(v), answer.Note
}

func TestGainAndGreedyFollowTheirDefinitions(t *testing.T) {
	gain, greedy := must(start("gain")), must(start("greedy"))
	testenv.Property(t, func(t *rapid.T) {
		g := awkwardMatch(t, 30, 12)
		if got, _ := g.ask(t, gain, ample, ample); got != g.byGain(g.seat())[0] {
			t.Fatalf("gain chose %d, want the first of %v", got, g.byGain(g.seat()))
		}
		want := slices.MaxFunc(g.free(), func(a, b int) int { return int(g.m.Vertices[a].Value - g.m.Vertices[b].Value) })
		if got, _ := g.ask(t, greedy, ample, ample); got != want {
			t.Fatalf("greedy chose %d, want %d", got, want)
		}
	})
}

func TestRolloutFollowsItsDefinition(t *testing.T) {
	testenv.Long(t)
	rollout := must(start("rollout"))
	for seed := range int64(3) {
		g := newMatch(generate("random:n=60", seed), 2, 2)
		for ; g.left() > 0; g = g.then(g.byGain(0)[1]) {
			want, most := pass, int64(-infinity)
			for _, v := range g.byGain(g.seat())[:40] {
				end := g.then(v)
				for end.left() > 0 {
					end = end.then(end.byGain(g.seat())[0])
				}
				if lead := end.lead(g.seat()); lead > most {
					want, most = v, lead
				}
			}
			if got, _ := g.ask(t, rollout, ample, ample); got != want {
				t.Errorf("seed %d, after %v: chose %d, want %d", seed, g.moves, got, want)
			}
		}
	}
}

func TestEveryBotMovesLegallyWithAnyTime(t *testing.T) {
	for _, b := range Bots {
		t.Run(b.Name, func(t *testing.T) {
			bot := must(start(b.Name))
			testenv.Property(t, func(t *rapid.T) {
				ms := rapid.SampledFrom([]int{0, 5})
				awkwardMatch(t, 80, 12).ask(t, bot, ms.Draw(t, "setup"), ms.Draw(t, "turn"))
			})
		})
	}
}

func TestSearchOutscoresRollout(t *testing.T) {
	testenv.Long(t)
	search, rollout := must(start("search --nodes 2000")), must(start("rollout"))
	for _, spec := range []string{"random", "grid", "geometric"} {
		for seats := 2; seats <= 3; seats++ {
			var ahead int64
			for seat := range seats {
				g := newMatch(generate(spec, 1), seats, 10)
				for g.left() > 0 {
					bot := rollout
					if g.seat() == seat {
						bot = search
					}
					move, _ := g.ask(t, bot, ample, ample)
					g = g.then(move)
				}
				ahead += g.lead(seat) - g.lead((seat+1)%seats)
			}
			if ahead <= 0 {
				t.Errorf("%s, %d seats: search is ahead by %d", spec, seats, ahead)
			}
		}
	}
}

func TestNotes(t *testing.T) {
	const measured = `^map too large to prepare: best gain of [\d,]+ tried$`
	for _, c := range []struct {
		bot, spec               string
		tokens, setupMS, turnMS int
		want                    string
	}{
		{"search --nodes 2000", "random", 10, ample, ample, `^depth \d+, horizon \d+, 2,0\d\d nodes: expected margin [-+]\d+$`},
		{"search --nodes 2000 --playout 20", "random", 10, ample, ample, `horizon 20,`},
		{"search", "random", 2, ample, ample, `^solved: margin [-+]\d+$`},
		{"search --margin 1", "random", 10, ample, ample, `^depth 1,`},
		{"search", "random:n=500", 10, ample, 0, `^out of time: highest value$`},
		{"rollout", "random", 10, ample, 0, `^out of time after \d+ playouts?$`},
		{"search", "random", 10, 0, ample, measured},
		{"gain", "geometric:n=5000,degree=1", 10, ample, ample, measured},
		{"gain", "grid:rows=80,cols=80", 10, ample, 0, `^out of time: highest value$`},
	} {
		_, note := newMatch(generate(c.spec, 1), 2, c.tokens).ask(t, must(start(c.bot)), c.setupMS, c.turnMS)
		if !regexp.MustCompile(c.want).MatchString(note) {
			t.Errorf("%s on %s: note %q, want %s", c.bot, c.spec, note, c.want)
		}
	}
}

func TestDistancesAreKeptOnlyForTheSameMap(t *testing.T) {
	gain := must(start("gain"))
	one, other := newMatch(generate("random", 1), 2, 10), newMatch(generate("random", 2), 2, 10)
	one.ask(t, gain, ample, ample)
	// A setup with no time has an atlas only if it has kept one.
	if _, note := one.ask(t, gain, 0, ample); note != "" {
		t.Errorf("on the same map, the note is %q", note)
	}
	if _, note := other.ask(t, gain, 0, ample); note == "" {
		t.Error("another map was played without a survey")
	}
}

func TestBadFlagsAreRefused(t *testing.T) {
	for args, want := range map[string]string{
		"--width 0":      "from 1 to 4095",
		"--width 2.5":    "whole number",
		"--discount NaN": "from 0 to 100",
		"--margin 10%":   "from 0 to 1",
		"--nodes -1":     "from 0 to",
	} {
		if _, err := start("search " + args); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: error %v, want one with %q", args, err, want)
		}
	}
}

func TestImpossibleRequestsAreErrors(t *testing.T) {
	good := newMatch(generate("grid", 1), 2, 10).then(3).then(4).requests(ample, ample)
	_, turn, _ := strings.Cut(good, "\n")
	for name, requests := range map[string]string{
		"no setup":        turn,
		"no seats":        strings.Replace(good, `"players":2`, `"players":0`, 1),
		"too many tokens": strings.Replace(good, `"tokens":10`, `"tokens":51`, 1),
		"past the end":    strings.Replace(good, `"turn":2`, `"turn":20`, 1),
		"another's turn":  strings.Replace(good, `"turn":2`, `"turn":3`, 1),
		"unknown vertex":  strings.Replace(good, `"vertex":4`, `"vertex":100`, 1),
		"taken vertex":    strings.Replace(good, `"vertex":4`, `"vertex":3`, 1),
	} {
		if err := must(start("gain"))(strings.NewReader(requests), io.Discard); err == nil {
			t.Errorf("%s: no error", name)
		}
	}
}
