package judge_test

import (
	"bytes"
	"strings"
	"testing"

	"github.com/gavel-judge/gavel/internal/testbot"
	"github.com/gavel-judge/gavel/internal/testenv"
	"github.com/gavel-judge/gavel/judge"
	"github.com/gavel-judge/gavel/judge/bot"
	"github.com/gavel-judge/gavel/judge/replay"
)

func TestMain(m *testing.M) {
	testenv.Overlap(3)
	testbot.Main(m)
}

// The limits in these tests, in ms: one that no honest bot reaches on a busy
// machine, and one that a test can afford to run into.
const (
	ample = 60_000
	brief = 2_000
)

func deal(t testing.TB, o judge.Options, bots ...bot.Bot) *judge.Game {
	t.Helper()
	if o.Limits.TurnMS == 0 {
		o.Limits.TurnMS = ample
	}
	if o.Limits.SetupMS == 0 {
		o.Limits.SetupMS = ample
	}
	return testbot.Deal(t, o, bots...)
}

// scripted returns a game of three turns each, between a scripted bot in seat
// 0 and an honest one.
func scripted(t testing.TB, script ...string) *judge.Game {
	t.Helper()
	return deal(t, judge.Options{Rules: map[string]string{"tokens": "3"}},
		testbot.New(t, "scripted", script...), testbot.Bundled(t, "voronoi", "greedy")[0])
}

func play(t testing.TB, g *judge.Game) *replay.Replay {
	t.Helper()
	var j judge.Judge
	defer j.Close()
	return playOn(t, &j, g)
}

// playOn plays a game, and returns its replay once that has verified.
func playOn(t testing.TB, j *judge.Judge, g *judge.Game) *replay.Replay {
	t.Helper()
	var out bytes.Buffer
	if _, err := j.Play(t.Context(), g, &out); err != nil {
		t.Fatal(err)
	}
	r, err := replay.Read(&out)
	if err == nil {
		err = r.Verify(nil)
	}
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func recordsOf[R replay.Record](r *replay.Replay) (all []R) {
	for _, record := range r.Records {
		if wanted, ok := record.(R); ok {
			all = append(all, wanted)
		}
	}
	return all
}

func turnsOf(r *replay.Replay) []*replay.Turn { return recordsOf[*replay.Turn](r) }

// story lists a seat's setups and turns, each with its fault.
func story(r *replay.Replay, seat int) string {
	var words []string
	add := func(word string, fault replay.Fault) {
		words = append(words, strings.TrimSuffix(word+":"+string(fault), ":"))
	}
	for _, record := range r.Records {
		if setup, ok := record.(*replay.Setup); ok && setup.Seat == seat {
			add("setup", setup.Fault)
		} else if turn, ok := record.(*replay.Turn); ok && turn.Seat == seat {
			add("turn", turn.Fault)
		}
	}
	return strings.Join(words, " ")
}

func wantStory(t testing.TB, r *replay.Replay, seat int, want string) {
	t.Helper()
	if got := story(r, seat); got != want {
		for _, turn := range turnsOf(r) {
			t.Logf("turn %d: %s %s %.200q", turn.Turn, turn.Move, turn.Detail, turn.Log)
		}
		t.Fatalf("seat %d:\n got %s\nwant %s", seat, got, want)
	}
}

func wantIn(t testing.TB, what, got, want string) {
	t.Helper()
	if !strings.Contains(got, want) {
		t.Errorf("%s is %.500q, and lacks %q", what, got, want)
	}
}

func movesOf(r *replay.Replay) (moves string) {
	for _, turn := range turnsOf(r) {
		moves += string(turn.Move)
	}
	return moves
}
