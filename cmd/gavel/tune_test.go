package main

import (
	"math"
	"os"
	"regexp"
	"slices"
	"strconv"
	"testing"
)

// halfHearted passes unless its argument is above 40, and logs that argument.
const halfHearted = `#!/bin/sh
echo "effort $1" >&2
[ "$1" -gt 40 ] && exec testbot
exec testbot 'turn:say={"pass":true}'
`

func TestAWorkerPlaysATuneAndItsClosingMatchAsThisMachineWould(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	if err := os.WriteFile(r.path("half"), []byte(halfHearted), 0o755); err != nil {
		t.Fatal(err)
	}
	args := []string{
		"tune", "./half {e}", "--param", "e=0..100,start=35", "--games", "12", "--match-games", "4", "--seed", "7",
		"--map", "grid:rows=3,cols=3", "--tokens", "1", "--turn-ms", "60000", "--setup-ms", "120000", "--json", "--out",
	}
	far := r.start(nil, slices.Concat(args, []string{"far", "--listen", "127.0.0.1:0", "--jobs", "0"})...)
	worker := r.start(nil, "worker", "--nats", far.url(), "--name", "w", "--jobs", "1", "--no-sandbox", "--once")
	values := regexp.MustCompile(`^.*"wins":\d+,"draws":\d+,"losses":\d+,"pairs":[^"]*"elo":[^"]*"elo_low":[^"]*"elo_high":[^"]*"margin":[^"]*"los"`)
	got, want := values.FindString(far.result()), values.FindString(r.start(nil, append(args, "near")...).result())
	if got != want || got == "" {
		t.Errorf("with a worker:\n%s\nwithout:\n%s", got, want)
	}
	worker.result()
	r.start(nil, "standings", "--verify", "far").result()
	tuned, _ := strconv.Atoi(regexp.MustCompile(`"e":(\d+)`).FindStringSubmatch(got)[1])
	if h := r.header("../match/games/0.jsonl"); tuned <= 40 || h.Worker != "w" || h.Players[0].Flags != strconv.Itoa(tuned) {
		t.Errorf("it found %d, and the closing match was played by %q with %+v", tuned, h.Worker, h.Players)
	}
}

func FuzzParseParam(f *testing.F) {
	for _, seed := range []string{"d=0.5..1", "w=2..24,int,start=8,step=2,rate=0.1", "x=-1e308..1e308:real", "=.."} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, word string) {
		if p, err := parseParam(word); err == nil && (p.Name == "" || math.IsNaN(p.Start) || math.IsInf(p.Start, 0) || p.Step < 0 || p.Rate < 0) {
			t.Errorf("%q gives %+v", word, p)
		}
	})
}
