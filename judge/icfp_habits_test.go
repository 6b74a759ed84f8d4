package judge_test

import (
	"fmt"
	"io"
	"os"
	"strings"
	"testing"

	"github.com/gavel-judge/gavel/judge"
)

func TestOfflineNullIsAbsent(t *testing.T) {
	t.Parallel()
	g, _ := offlineGame(t, "all", 0, passer, `{"ready":0,"futures":null,"state":0}`,
		`{"claim":{"punter":0,"source":0,"target":1},"pass":null,"option":null,"splurge":null,"state":1}`,
		`{"claim":null,"pass":{"punter":0},"state":2}`, `{"claim":null,"state":3}`)
	r := play(t, g)
	wantStory(t, r, 0, "setup turn turn turn:malformed")
	wantIn(t, "the moves", movesOf(r), `{"claim":{"source":0,"target":1}}`)
}

// This is an entry that takes in all of stdin, and then sends its argument.
func init() {
	if len(os.Args) != 3 || os.Args[1] != "reads-to-the-end" {
		return
	}
	fmt.Print(`10:{"me":"e"}`)
	message := os.Args[2]
	if input, _ := io.ReadAll(os.Stdin); strings.Contains(string(input), `"map"`) {
		message = `{"ready":0}`
	}
	fmt.Printf("%d:%s", len(message), message)
	os.Exit(0)
}

func readsToTheEndGame(t *testing.T, move string) *judge.Game {
	t.Helper()
	g, _ := offlineGame(t, "none", 0, passer)
	g.Bots[0].Args = []string{"reads-to-the-end", move}
	return g
}

func TestOfflineEntryMayReadToTheEndOfInput(t *testing.T) {
	t.Parallel()
	wantStory(t, play(t, readsToTheEndGame(t, offlinePass)), 0, clean)
}

func TestOfflineEntryPlaysOnAfterIllegalMoves(t *testing.T) {
	t.Parallel()
	g := readsToTheEndGame(t, `{"claim":{"punter":0,"source":9998,"target":9999}}`)
	r := play(t, deal(t, judge.Options{Game: "punter", Maps: []string{"island:sites=24"}}, g.Bots...))
	turns := (len(turnsOf(r)) + 1) / 2
	if turns <= 10 {
		t.Fatalf("%d turns are too few to be retired in", turns)
	}
	wantStory(t, r, 0, "setup"+strings.Repeat(" turn:illegal", turns))
}
