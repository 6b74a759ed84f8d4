package voronoi_test

import (
	"compress/gzip"
	"encoding/json"
	"fmt"
	"math"
	"os"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/gavel-judge/gavel/internal/strictjson"
	"github.com/gavel-judge/gavel/internal/testenv"
	"github.com/gavel-judge/gavel/judge/game"
	"github.com/gavel-judge/gavel/judge/game/voronoi"
)

type fataler interface{ Fatal(...any) }

func start(t fataler, mapJSON string, tokens, seats int) game.State {
	m, err := voronoi.Game{}.Maps().Parse([]byte(mapJSON))
	if err != nil {
		t.Fatal(err)
	}
	state, err := voronoi.Game{}.Board(m).Start(fmt.Appendf(nil, `{"tokens":%d}`, tokens), seats)
	if err != nil {
		t.Fatal(err)
	}
	return state
}

func TestTheCoursesGamesGetItsScores(t *testing.T) {
	f, err := os.Open(testenv.Corpus(t, "voronoi", "games.jsonl.gz"))
	if err != nil {
		t.Fatal(err)
	}
	defer f.Close()
	unzipped, err := gzip.NewReader(f)
	if err != nil {
		t.Fatal(err)
	}
	games, withLostTurn := 0, 0
	for lines := json.NewDecoder(unzipped); lines.More(); games++ {
		var g struct {
			Map    json.RawMessage
			Tokens int
			Moves  []json.RawMessage
			Scores []int64
		}
		if err := lines.Decode(&g); err != nil {
			t.Fatal(err)
		}
		state, lost := start(t, string(g.Map), g.Tokens, 2), 0
		for _, move := range g.Moves {
			if state.Play(move).Verdict == game.Illegal {
				lost = 1
			}
		}
		withLostTurn += lost
		if _, more := state.Next(); more || !slices.Equal(state.Scores(), g.Scores) {
			t.Errorf("game %d: got %v, want %v", games, state.Scores(), g.Scores)
		}
	}
	if games != 120 || withLostTurn != 87 {
		t.Errorf("%d games, %d with a lost turn; want 120 and 87", games, withLostTurn)
	}
}

// A line 10 - 20 - 30 - 40, where 20 is all but midway, and 50 out of reach.
const line = `{"vertices":[{"id":10,"value":1},{"id":20,"value":2},{"id":30,"value":4},{"id":40,"value":8},{"id":50,"value":16}],
"edges":[{"source":10,"target":20,"distance":1.0000000001},{"source":20,"target":30},{"source":30,"target":40}]}`

func TestTiesLostTurnsAndTheView(t *testing.T) {
	state := start(t, line, 2, 2)
	for _, step := range []struct{ answer, move, detail, view string }{
		{`{"vertex":10}`, `{"vertex":10}`, "", `{"left":2,"tokens":[[10],[]],"scores":[15,0]}`},
		{`{"note":"x","vertex":3e1}`, `{"vertex":30}`, "", `{"left":1,"tokens":[[10],[30]],"scores":[3,12]}`},
		{`{"vertex":30}`, game.Pass, "vertex 30 already holds seat 1's token", `{"left":1,"tokens":[[10],[30]],"scores":[3,12]}`},
		{`{"vertex":20}`, `{"vertex":20}`, "", `{"left":0,"tokens":[[10],[30,20]],"scores":[1,14]}`},
	} {
		ruling := state.Play([]byte(step.answer))
		if view := string(state.AppendView(nil)); string(ruling.Move) != step.move || ruling.Detail != step.detail || view != step.view {
			t.Errorf("%s: ruled %s %q, then %s", step.answer, ruling.Move, ruling.Detail, view)
		}
	}
	if _, more := state.Next(); more {
		t.Error("the game goes on")
	}
}

func TestScoresEqualThoseFromAllPairsOfDistances(t *testing.T) {
	testenv.Property(t, func(t *rapid.T) {
		seats := rapid.IntRange(2, 4).Draw(t, "seats")
		n := rapid.IntRange(seats, 14).Draw(t, "vertices")
		vertex := rapid.IntRange(0, n-1)
		var vertices, edges []string
		values, distance := make([]int64, n), make([][]float64, n)
		for v := range n {
			values[v] = rapid.Int64Range(-5, 100).Draw(t, "value")
			vertices = append(vertices, fmt.Sprintf(`{"id":%d,"value":%d}`, 3*v, values[v]))
			distance[v] = slices.Repeat([]float64{math.Inf(1)}, n)
			distance[v][v] = 0
		}
		for range rapid.IntRange(0, 2*n).Draw(t, "edges") {
			// Tenths make ties, which rounding errors then blur.
			a, b, d := vertex.Draw(t, "a"), vertex.Draw(t, "b"), float64(rapid.IntRange(1, 4).Draw(t, "tenths"))/10
			edges = append(edges, fmt.Sprintf(`{"source":%d,"target":%d,"distance":%v}`, 3*a, 3*b, d))
			distance[a][b] = min(distance[a][b], d)
			distance[b][a] = distance[a][b]
		}
		for i := range n * n * n {
			via, a, b := i/n/n, i/n%n, i%n
			distance[a][b] = min(distance[a][b], distance[a][via]+distance[via][b])
		}
		state := start(t, `{"vertices":[`+strings.Join(vertices, ",")+`],"edges":[`+strings.Join(edges, ",")+"]}", n/seats, seats)
		nearest, owner := slices.Repeat([]float64{math.Inf(1)}, n), make([]int, n)
		for seat, ok := state.Next(); ok; seat, ok = state.Next() {
			at := vertex.Draw(t, "move")
			state.Play(fmt.Appendf(nil, `{"vertex":%d}`, 3*at))
			want := make([]int64, seats)
			for v := range n {
				if distance[at][v] < nearest[v]-voronoi.Tie {
					nearest[v], owner[v] = distance[at][v], seat
				}
				if !math.IsInf(nearest[v], 1) {
					want[owner[v]] += values[v]
				}
			}
			if !slices.Equal(state.Scores(), want) {
				t.Fatalf("got %v, want %v", state.Scores(), want)
			}
		}
	})
}

func FuzzAnswer(f *testing.F) {
	for _, seed := range []string{`{"vertex":10}`, `{"pass":true}`, `{"vertex":2e1,"note":"\u00e9"}`, `{"\u0076ertex":30}`, `{"Vertex":null}`} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, answer []byte) {
		if object, err := strictjson.Parse(answer); err != nil || !object.IsObject() {
			return
		}
		state, again := start(t, line, 2, 2), start(t, line, 2, 2)
		ruling := state.Play(answer)
		if rejected := ruling.Verdict != game.Legal; rejected != (ruling.Detail != "") || rejected && string(ruling.Move) != game.Pass {
			t.Fatalf("the ruling is %+v", ruling)
		}
		if again.Play(ruling.Move).Verdict != game.Legal || !slices.Equal(again.Scores(), state.Scores()) {
			t.Fatalf("the move as ruled, %s, plays differently", ruling.Move)
		}
	})
}
