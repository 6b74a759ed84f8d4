package contest

import (
	"compress/gzip"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"testing"

	json "github.com/goccy/go-json"
	"github.com/google/go-cmp/cmp"

	"github.com/gavel-judge/gavel/internal/testenv"
	"github.com/gavel-judge/gavel/judge/bot"
	"github.com/gavel-judge/gavel/judge/rating"
	"github.com/gavel-judge/gavel/judge/referee"
)

func finishedGame(entrants []int, scores ...int64) Outcome {
	fx := Fixture{Entrants: entrants}
	return Outcome{fx, resultOf(fx, scores...)}
}

func TestTheFinalOf2017GivesItsTable(t *testing.T) {
	file := must(os.Open(testenv.Corpus(t, "punter", "final.jsonl.gz")))
	defer file.Close()
	spec := &Spec{Points: PointsICFP, Players: 17}
	var outcomes []Outcome
	for games := json.NewDecoder(must(gzip.NewReader(file))); games.More(); {
		var g struct {
			Players []string
			Scores  []int64
		}
		check(t, games.Decode(&g))
		var entrants []int
		for _, name := range g.Players {
			at := slices.IndexFunc(spec.Entrants, func(b bot.Bot) bool { return b.Name == name })
			if at < 0 {
				at, spec.Entrants = len(spec.Entrants), append(spec.Entrants, bot.Bot{Name: name})
			}
			entrants = append(entrants, at)
		}
		outcomes = append(outcomes, finishedGame(entrants, g.Scores...))
	}
	s := Tabulate(spec, outcomes)
	if s.Games != 68 || len(s.Rows) != 17 {
		t.Fatalf("%d games, %d rows", s.Games, len(s.Rows))
	}
	for _, want := range []Row{
		{Rank: 1, Name: "Frictionless Bananas", Points: 1053, Score: 230901103},
		{Rank: 2, Name: "DiamondPrincess", Points: 924, Score: 104459039},
		{Rank: 3, Name: "JODY HiGHROLLERS", Points: 854, Score: 56500318},
		{Rank: 17, Name: "FromRedmondWithLove", Points: 170, Score: 1037753},
	} {
		if r := s.Rows[want.Rank-1]; (Row{Rank: r.Rank, Name: r.Name, Points: r.Points, Score: r.Score}) != want {
			t.Errorf("got %+v, want %+v", r, want)
		}
	}
}

func TestPointsTiesAndRanks(t *testing.T) {
	outcomes := []Outcome{finishedGame([]int{0, 1, 2}, 5, 5, 1), finishedGame([]int{2, 3, 1}, 9, 2, 2), finishedGame([]int{3, 4, 5}, 0, 0, 0)}
	for points, want := range map[string][]Row{
		PointsStandard: {
			{Rank: 1, Name: "e2", Games: 2, Wins: 1, Losses: 1, Points: 2, Score: 10}, {Rank: 2, Name: "e1", Games: 2, Draws: 1, Losses: 1, Points: 2, Score: 7},
			{Rank: 3, Name: "e0", Games: 1, Draws: 1, Points: 1.5, Score: 5}, {Rank: 4, Name: "e3", Games: 2, Draws: 1, Losses: 1, Points: 1.5, Score: 2},
			{Rank: 5, Name: "e4", Games: 1, Draws: 1, Points: 1}, {Rank: 5, Name: "e5", Games: 1, Draws: 1, Points: 1}, {Rank: 7, Name: "e6"},
		},
		PointsICFP: {{Rank: 1, Name: "e1", Games: 2, Draws: 1, Losses: 1, Points: 5, Score: 7}},
	} {
		rows := Tabulate(&Spec{Entrants: field(7), Players: 3, Points: points}, outcomes).Rows
		for i := range rows {
			if (rows[i].Elo == nil) != (rows[i].Games == 0) {
				t.Errorf("%+v has the wrong kind of rating", rows[i])
			}
			rows[i].Elo, rows[i].EloLow, rows[i].EloHigh, rows[i].Entrant = nil, nil, nil, 0
		}
		if diff := cmp.Diff(want, rows[:len(want)]); diff != "" {
			t.Error(points, diff)
		}
	}
}

func TestRanksOutrankScores(t *testing.T) {
	upset, tie := finishedGame([]int{0, 1}, 1, 9), finishedGame([]int{1, 0}, 7, 3)
	upset.Result.Ranks, tie.Result.Ranks = []int{1, 2}, []int{1, 1}
	s := Tabulate(&Spec{Entrants: field(2)}, []Outcome{upset, tie})
	if r := s.Rows[0]; r.Name != "e0" || r.Wins != 1 || r.Draws != 1 || r.Points != 1.5 || s.Cross[0][1] != 1.5 || *r.Elo <= 0 {
		t.Errorf("the first row is %+v", r)
	}
	if d := (pair{upset, tie}).duels(&Spec{}); d[0].halves != 2 || d[1].halves != 1 {
		t.Errorf("a match counts them as %+v", d)
	}
}

func TestWhereTheLowestScoreWinsItBreaksTies(t *testing.T) {
	spec := &Spec{Kind: Match, Entrants: field(3)}
	spec.Settings.Info = &referee.Info{Best: referee.Low}
	a, b := finishedGame([]int{0, 2}, 5, 1), finishedGame([]int{1, 2}, 3, 1)
	if first := Tabulate(spec, []Outcome{a, b}).Rows[0]; first.Name != "e1" || (pair{a, b}).duels(spec)[0].halves != 0 {
		t.Errorf("the first row is %+v", first)
	}
}

// perform draws scores whose order follows the Elo model.
func perform(dice *rand.Rand, truth []float64, entrants []int) Outcome {
	var scores []int64
	for _, e := range entrants {
		scores = append(scores, int64(1000*(truth[e]-400/math.Ln10*math.Log(dice.ExpFloat64()))))
	}
	return finishedGame(entrants, scores...)
}

func TestRatingsOfLargerTablesCoverTheTruth(t *testing.T) {
	const contests = 300
	truth := []float64{-200, -100, -20, 40, 100, 180}
	f := must(newFolder("", Spec{Entrants: field(len(truth)), Players: 4, Games: 8, Settings: small()}))
	dice, covered := rand.New(rand.NewPCG(1, 1)), 0.0
	for range contests {
		var outcomes []Outcome
		for index := range f.Planned() {
			outcomes = append(outcomes, perform(dice, truth, f.Fixture(index).Entrants))
		}
		s := Tabulate(&f.Spec, outcomes)
		slices.Reverse(outcomes)
		if diff := cmp.Diff(s.Rows, Tabulate(&f.Spec, outcomes).Rows); diff != "" {
			t.Fatal("the order of the games matters:", diff)
		}
		for _, r := range s.Rows {
			if *r.EloLow <= truth[r.Entrant] && truth[r.Entrant] <= *r.EloHigh {
				covered += 1 / float64(contests*len(truth))
			}
		}
	}
	if t.Logf("6 entrants at tables of 4: covered %.1f%%", 100*covered); covered < 0.93 || covered > 0.98 {
		t.Error("the intervals are not of 95%")
	}
}

func TestVerdicts(t *testing.T) {
	for pairs, want := range map[rating.Pairs]string{
		{}:                   "No pair of games has finished, so there is nothing to tell.",
		{0, 0, 0, 0, 1}:      "That is too few games to tell which is stronger.",
		{0, 0, 6, 0, 4}:      "That is too few games to tell which is stronger.",
		{0, 0, 0, 0, 10}:     "a is stronger than b, but these games cannot say by how much.",
		{0, 0, 1, 0, 19}:     "a is stronger than b, by 212 Elo or more.",
		{19, 0, 1, 0, 0}:     "b is stronger than a, by 212 Elo or more.",
		{0, 0, 10, 0, 0}:     "Every pair of games was level, but that is too few games to tell that there is no difference.",
		{0, 0, 50, 0, 0}:     "No difference shows: every pair of games was level.",
		{75, 64, 63, 54, 34}: "b is stronger than a, by 27 to 84 Elo.",
		{99, 0, 300, 0, 101}: "The two are within 22 Elo of each other; it is too few games to tell which is stronger.",
	} {
		r := Report{A: "a", B: "b", Part: Part{Games: 2 * pairs.Count(), Pairs: pairs}, Distinct: pairs.Count()}
		if got := r.verdict(&Spec{}, nil); got != want {
			t.Errorf("%v: %s", pairs, got)
		}
	}
}
