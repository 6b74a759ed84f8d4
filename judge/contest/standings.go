package contest

import (
	"cmp"
	"os"
	"slices"

	"github.com/gavel-judge/gavel/judge/replay"
)

// An Outcome is a finished game.
type Outcome struct {
	Fixture
	Result *replay.Result
}

// Standings are a contest's table.
type Standings struct {
	Games int   `json:"games"`
	Rows  []Row `json:"standings"`
	// Cross holds the points that each row's entrant took from each other's.
	Cross [][]float64 `json:"-"`
}

// A Row is one entrant's results.
type Row struct {
	Rank    int      `json:"rank"`
	Name    string   `json:"name"`
	Games   int      `json:"games"`
	Wins    int      `json:"wins"`
	Draws   int      `json:"draws"`
	Losses  int      `json:"losses"`
	Points  float64  `json:"points"`
	Score   int64    `json:"score"`
	Faults  int      `json:"faults"`
	Elo     *float64 `json:"elo"`
	EloLow  *float64 `json:"elo_low"`
	EloHigh *float64 `json:"elo_high"`
	// Entrant is the position in Spec.Entrants.
	Entrant int `json:"-"`
}

// Outcomes visits the finished games in plan order.
func (f *Folder) Outcomes(visit func(Outcome) error) error {
	for index := range f.Planned() {
		if _, err := os.Stat(f.ReplayPath(index)); err != nil {
			continue
		}
		r, err := replay.ReadFile(f.ReplayPath(index))
		if err == nil && r.Result != nil {
			err = visit(Outcome{f.Fixture(index), r.Result})
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// Standings derives the table from the replays.
func (f *Folder) Standings() (*Standings, error) {
	s := &Standings{}
	var cross [][]float64
	for i, e := range f.Spec.Entrants {
		s.Rows = append(s.Rows, Row{Name: e.Name, Entrant: i})
		cross = append(cross, make([]float64, len(f.Spec.Entrants)))
	}
	err := f.Outcomes(func(o Outcome) error {
		s.Games++
		for seat, e := range o.Entrants {
			row, order := &s.Rows[e], cmp.Compare(o.Result.Scores[seat], o.Result.Scores[1-seat])
			row.Games++
			*[]*int{&row.Losses, &row.Draws, &row.Wins}[order+1]++
			row.Points += float64(order+1) / 2
			cross[e][o.Entrants[1-seat]] += float64(order+1) / 2
			row.Score += o.Result.Scores[seat]
			row.Faults += o.Result.Faults[seat]
		}
		return nil
	})
	order := func(a, b Row) int { return cmp.Or(cmp.Compare(b.Points, a.Points), cmp.Compare(b.Score, a.Score)) }
	slices.SortStableFunc(s.Rows, order)
	for i := range s.Rows {
		if s.Rows[i].Rank = i + 1; i > 0 && order(s.Rows[i-1], s.Rows[i]) == 0 {
			s.Rows[i].Rank = s.Rows[i-1].Rank
		}
		s.Cross = append(s.Cross, nil)
		for _, other := range s.Rows {
			s.Cross[i] = append(s.Cross[i], cross[s.Rows[i].Entrant][other.Entrant])
		}
	}
	return s, err
}
