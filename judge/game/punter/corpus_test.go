package punter

import (
	"bufio"
	"compress/gzip"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	json "github.com/goccy/go-json"

	"github.com/gavel-judge/gavel/internal/testenv"
	"github.com/gavel-judge/gavel/judge/game"
	"github.com/gavel-judge/gavel/maps"
)

type officialGame struct {
	ID, Map        string
	Extensions     []string
	Futures, Moves []json.RawMessage
	Scores         []int64
}

func TestOfficialScores(t *testing.T) {
	sources, err := maps.PunterKind.Resolve(testenv.Corpus(t, "punter", "maps"), "")
	if err != nil {
		t.Fatal(err)
	}
	official := map[string]maps.Map{}
	for _, s := range sources {
		official[s.Name] = s.Map
	}
	games := 0
	for _, name := range []string{"games.jsonl.gz", "final.jsonl.gz"} {
		file, err := os.Open(testenv.Corpus(t, "punter", name))
		if err != nil {
			t.Fatal(err)
		}
		defer file.Close()
		unzipped, err := gzip.NewReader(file)
		if err != nil {
			t.Fatal(err)
		}
		lines := bufio.NewScanner(unzipped)
		for lines.Buffer(nil, 16<<20); lines.Scan(); games++ {
			var g officialGame
			if err := json.Unmarshal(lines.Bytes(), &g); err != nil {
				t.Fatal(err)
			}
			g.check(t, official[g.Map])
		}
	}
	if games != 5111 {
		t.Errorf("read %d games, want 5111", games)
	}
}

func (g *officialGame) check(t *testing.T, m maps.Map) {
	s := start(t, m, strings.Join(g.Extensions, ","), len(g.Scores))
	for seat, futures := range g.Futures {
		s.Declare(seat, fmt.Appendf(nil, `{"futures":%s}`, futures))
	}
	for turn, move := range g.Moves {
		if ruling := s.Play(move); ruling.Verdict != game.Legal {
			t.Fatalf("%s, turn %d: %s", g.ID, turn, ruling.Detail)
		}
	}
	if _, more := s.Next(); more || len(g.Moves) != s.Turns() {
		t.Errorf("%s has %d moves, and we give it %d turns", g.ID, len(g.Moves), s.Turns())
	}
	if got := s.Scores(); !slices.Equal(got, g.Scores) {
		t.Errorf("%s: scores %v, want %v", g.ID, got, g.Scores)
	}
}
