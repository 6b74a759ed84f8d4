package main

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"testing"

	"github.com/gavel-judge/gavel/internal/testenv"
	"github.com/gavel-judge/gavel/judge/gamedir"
	"github.com/gavel-judge/gavel/judge/referee"
	"github.com/gavel-judge/gavel/judge/replay"
)

// An officialGame is a line of the corpus, of either game.
type officialGame struct {
	// Map is a Voronoi map, or the name of a Lambda Punter one.
	Map            json.RawMessage
	Tokens         int
	Extensions     []string
	Futures, Moves []json.RawMessage
	Scores         []int64
}

// officialGames decodes every nth game of a file of the corpus.
func officialGames(t *testing.T, nth int, path ...string) (games []officialGame) {
	file, err := os.Open(testenv.Corpus(t, path...))
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	unzipped, err := gzip.NewReader(file)
	if err != nil {
		t.Fatal(err)
	}
	lines := bufio.NewScanner(unzipped)
	lines.Buffer(nil, 16<<20)
	for n := 0; lines.Scan(); n++ {
		if n%nth == 0 {
			games = append(games, officialGame{})
			if err := json.Unmarshal(lines.Bytes(), &games[len(games)-1]); err != nil {
				t.Fatal(err)
			}
		}
	}
	return games
}

// servedGame opens a folder whose referee is "gavel referee NAME".
func servedGame(t *testing.T, name string) referee.Referee {
	dir := t.TempDir()
	writeFile(t, dir+"/game.toml", fmt.Sprintf("name = 'served'\nreferee = 'gavel referee %s'\nseats = [2, 64]\n", name))
	g, err := gamedir.Open(t.Context(), dir, replay.Limits{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(g.Close)
	return g
}

// score feeds the game's moves to a referee, and returns how many it ruled illegal.
func (o *officialGame) score(t *testing.T, g referee.Referee, rules string, mapJSON []byte) (illegal int) {
	m, err := g.Maps().Parse(mapJSON)
	if err != nil {
		t.Fatal(err)
	}
	session, step, err := g.Start(t.Context(), &referee.Deal{Seats: len(o.Scores), Rules: []byte(rules), Board: g.Board(m)})
	if err != nil {
		t.Fatal(err)
	}
	defer session.Close()
	for seat, futures := range o.Futures {
		session.Declare(seat, fmt.Appendf(nil, `{"ready":true,"futures":%s}`, futures))
	}
	for _, move := range o.Moves {
		if step, err = session.Next(t.Context(), []referee.Answer{{Seat: step.Ask[0].Seat, Move: move}}); err != nil {
			t.Fatal(err)
		}
		illegal += len(step.Illegal)
	}
	if !step.Over || !slices.Equal(step.Scores, o.Scores) {
		t.Errorf("over is %t with the scores %v, and the official ones are %v", step.Over, step.Scores, o.Scores)
	}
	return illegal
}

func TestServedVoronoiGivesTheCoursesScores(t *testing.T) {
	testenv.Long(t)
	t.Parallel()
	games, g, withLostTurn := officialGames(t, 1, "voronoi", "games.jsonl.gz"), servedGame(t, "voronoi"), 0
	for _, o := range games {
		withLostTurn += min(o.score(t, g, fmt.Sprintf(`{"tokens":%d}`, o.Tokens), o.Map), 1)
	}
	if len(games) != 120 || withLostTurn != 87 {
		t.Errorf("%d games, %d with a lost turn; want 120 and 87", len(games), withLostTurn)
	}
}

func TestServedPunterGivesTheScoresOf2017(t *testing.T) {
	testenv.Long(t)
	t.Parallel()
	games := slices.Concat(officialGames(t, 101, "punter", "games.jsonl.gz"), officialGames(t, 17, "punter", "final.jsonl.gz"))
	g, used := servedGame(t, "punter"), map[string]int{}
	for _, o := range games {
		var name string
		if err := json.Unmarshal(o.Map, &name); err != nil {
			t.Fatal(err)
		}
		on := func(extension string) bool { return slices.Contains(o.Extensions, extension) }
		rules := fmt.Sprintf(`{"futures":%t,"splurges":%t,"options":%t}`, on("futures"), on("splurges"), on("options"))
		if illegal := o.score(t, g, rules, []byte(readFile(t, testenv.Corpus(t, "punter", "maps", name+".json")))); illegal > 0 {
			t.Errorf("%d moves on %s are ruled illegal", illegal, name)
		}
		for kind, among := range map[string][]json.RawMessage{"source": o.Futures, "splurge": o.Moves, "option": o.Moves} {
			if slices.ContainsFunc(among, func(m json.RawMessage) bool { return bytes.Contains(m, []byte(kind)) }) {
				used[kind]++
			}
		}
	}
	if t.Log(len(games), used); len(used) != 3 {
		t.Errorf("the sample lacks futures, splurges or options: %v", used)
	}
}
