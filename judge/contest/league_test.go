package contest

import (
	"context"
	"errors"
	"math/rand/v2"
	"os"
	"slices"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
)

// noisy lets the later entrant win more often, and finishes games out of order.
func noisy(_ context.Context, fx Fixture) (scores []int64, _ error) {
	dice := rand.New(rand.NewPCG(uint64(fx.Index), 0))
	for _, e := range fx.Entrants {
		scores = append(scores, int64(e)+dice.Int64N(5))
	}
	time.Sleep(time.Duration(dice.IntN(200)) * time.Microsecond)
	return scores, nil
}

func playMore(t *testing.T, f *Folder, games, room int) *Folder {
	t.Helper()
	if played := rerun(t, f, Options{Games: &games, Remote: &fakeQueue{room: room, play: noisy}}); played != games {
		t.Fatalf("it played %d games, and not %d", played, games)
	}
	return must(Open(f.Dir))
}

func seatingsOf(f *Folder) (all [][]int) {
	for index := range f.Planned() {
		all = append(all, f.Fixture(index).Entrants)
	}
	return all
}

func TestALeaguePlaysTheSameGamesHoweverItIsRun(t *testing.T) {
	for _, seats := range []int{2, 3} {
		var runs [][][]int
		for _, parts := range [][]int{{180}, {7, 100, 73}} {
			f := create(t, Spec{Kind: League, Players: seats, Entrants: field(5), Keep: KeepNone})
			for _, games := range parts {
				f = playMore(t, f, games, 1+40*(len(parts)-1))
			}
			runs = append(runs, seatingsOf(f))
			if best := must(f.Standings()).Rows[0]; best.Name != "e4" {
				t.Errorf("the first row is %+v", best)
			}
		}
		if diff := cmp.Diff(runs[0], runs[1]); diff != "" {
			t.Error(diff)
		}
	}
}

func TestARunningLeagueTakesANewcomerAndRetiresABot(t *testing.T) {
	f := playMore(t, create(t, Spec{Kind: League, Entrants: field(3)}), 81, 2)
	before, retired := files(f), f.Fixture(81).Entrants[0]
	stuck := &fakeQueue{room: 1, play: func(ctx context.Context, _ Fixture) ([]int64, error) {
		_, err := f.Extend(Growth{Entrants: field(4)[3:], Retire: []string{f.Spec.Entrants[retired].Name}})
		<-ctx.Done()
		return nil, errors.Join(err, ctx.Err())
	}}
	if err := f.Run(t.Context(), Options{Remote: stuck}); !errors.Is(err, ErrChanged) {
		t.Fatal(err)
	}
	f = playMore(t, f, newcomerGames, 4)
	for _, table := range seatingsOf(f)[82:] {
		if !slices.Contains(table, 3) || slices.Contains(table, retired) {
			t.Fatalf("%v played", table)
		}
	}
	after := files(playMore(t, f, 50, 4))
	for name, content := range before {
		if after[name] != content {
			t.Errorf("%s has changed", name)
		}
	}
	if _, played := after["81.jsonl"]; played {
		t.Error("the retired bot finished its table")
	}
}

func TestALeagueSurvivesTheLossOfItsLastTables(t *testing.T) {
	f := create(t, Spec{Kind: League, Entrants: field(3)})
	rerun(t, f, Options{Games: new(6), Jobs: 1})
	check(t, os.Truncate(f.path(tablesFile), must(os.Stat(f.path(tablesFile))).Size()-2))
	rerun(t, f, Options{Games: new(3), Jobs: 1})
	if a := wantAuditOK(t, f); a.Verified != 7 || len(must(os.ReadDir(f.path(supersededDir)))) != 2 {
		t.Errorf("the audit finds %+v", a)
	}
	check(t, os.Remove(f.ReplayPath(2)))
	if a := must(must(Open(f.Dir)).Audit(t.Context())); !slices.Equal(a.Missing, [][2]int{{2, 2}}) {
		t.Errorf("with a replay removed, the audit finds %+v", a)
	}
	edit(t, f.path(tablesFile), "1\n", "1\n0 0\n")
	_, err := Open(f.Dir)
	wantError(t, err, "table 0 does not hold 2 entrants")
}

func FuzzTables(f *testing.F) {
	f.Add("gavel tables 1\r\n0 1\r\n\r\n2 0\n1")
	path := f.TempDir() + "/tables"
	f.Fuzz(func(t *testing.T, content string) {
		check(t, os.WriteFile(path, []byte(content), 0o644))
		l := newTableList(&Spec{Players: 2, Entrants: field(3)})
		_ = l.load(path)
		for index := range l.games() {
			if e := l.fixture(index).Entrants; e[0] == e[1] || slices.Max(e) > 2 {
				t.Errorf("game %d has %v", index, e)
			}
		}
	})
}
