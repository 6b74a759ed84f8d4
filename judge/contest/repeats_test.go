package contest

import (
	"context"
	"slices"
	"strings"
	"testing"

	"github.com/gavel-judge/gavel/judge/rating"
)

// slips lets A win the same game in four rounds of five, and lose a new one in the fifth.
func slips(_ context.Context, fx Fixture) ([]int64, error) {
	scores := make([]int64, 2)
	if fx.Round%5 == 4 {
		scores[slices.Index(fx.Entrants, 1)] = int64(fx.Round)
	} else {
		scores[slices.Index(fx.Entrants, 0)] = 1
	}
	return scores, nil
}

func TestRepeatedWinsAndVariedLossesNameTheWinner(t *testing.T) {
	f := create(t, Spec{Kind: Match, Entrants: field(2), Games: 400})
	check(t, f.Run(t.Context(), Options{Remote: &fakeQueue{room: 4, play: slips}}))
	r := must(f.Report())
	all := r.Pairs.Estimate()
	if !strings.HasPrefix(r.Verdict, "e0 is stronger than e1") || r.Distinct != 41 || *r.Elo != *all.Elo || *r.Low >= *all.Low || *r.ByMap[0].Low != *r.Low {
		t.Errorf("%+v", r)
	}
}

func TestTheTestStopsOnWhatTheReportShows(t *testing.T) {
	test := rating.SPRT{Elo0: 0, Elo1: 100, Alpha: 0.05, Beta: 0.05}
	f := create(t, Spec{Kind: Match, Entrants: field(2), SPRT: &test})
	var last Test
	check(t, f.Run(t.Context(), Options{Remote: &fakeQueue{room: 4, play: slips}, Progress: func(p Progress) { last = *p.Test }}))
	r := must(must(Open(f.Dir)).Report())
	llr, _ := rating.Sample{Pairs: r.Pairs, Worth: r.Distinct}.Test(test)
	if *r.SPRT != last || last.Verdict != rating.H1 || last.LLR != llr || len(files(f)) != r.Games {
		t.Errorf("it stopped on %+v, and reports %+v", last, r.SPRT)
	}
}

// Both samples are the same two bots repeating one pair on a fixed map.
func TestStoredTestsKeepTheirStops(t *testing.T) {
	for name, want := range map[string]rating.Verdict{"match-1-repeats": rating.H1, "match-1-weighed": rating.Undecided} {
		f := copyOf(t, "../../testdata/"+name)
		before := len(files(f))
		check(t, f.Run(t.Context(), Options{Jobs: 1}))
		r := must(f.Report())
		if wantAuditOK(t, f).Verified != before || r.Games != before || r.SPRT.Verdict != want || !strings.Contains(r.Verdict, "too few games") {
			t.Errorf("%s: %+v", name, r)
		}
	}
}
