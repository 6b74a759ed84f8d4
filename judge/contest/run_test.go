package contest

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/gavel-judge/gavel/internal/paths"
	"github.com/gavel-judge/gavel/internal/testbot"
	"github.com/gavel-judge/gavel/internal/testenv"
	"github.com/gavel-judge/gavel/judge/bot"
	"github.com/gavel-judge/gavel/judge/rating"
	"github.com/gavel-judge/gavel/judge/replay"
)

func movesOf(f *Folder) (games []string) {
	for index := range f.Planned() {
		r := must(replay.ReadFile(f.ReplayPath(index)))
		game := fmt.Sprint(string(r.Header.Map), r.Header.Players)
		for _, record := range r.Records {
			if turn, ok := record.(*replay.Turn); ok {
				game += string(turn.Move)
			}
		}
		games = append(games, game)
	}
	return games
}

func TestJobsDoNotChangeTheGames(t *testing.T) {
	for _, spec := range []Spec{{Entrants: field(9), Games: 2}, {Kind: Swiss, Entrants: field(5), Games: 6}, {Entrants: field(4), Players: 3, Games: 3, Compress: true}} {
		one, four := create(t, spec), create(t, spec)
		check(t, errors.Join(one.Run(t.Context(), Options{Jobs: 1}), four.Run(t.Context(), Options{Jobs: 4})))
		if diff := cmp.Diff(movesOf(one), movesOf(four)); diff != "" {
			t.Error(diff)
		}
		if a := wantAuditOK(t, four); a.Verified != four.Planned() || len(files(four)) != four.Planned() {
			t.Errorf("%d of %d are verified", a.Verified, four.Planned())
		}
	}
}

func TestAJobReusesItsBots(t *testing.T) {
	pids := t.TempDir() + "/pids"
	var bots []bot.Bot
	for i := range 18 {
		bots = append(bots, testbot.New(t, fmt.Sprint(i), "start:pid="+pids))
	}
	f := create(t, Spec{Entrants: bots, Games: 2})
	check(t, f.Run(t.Context(), Options{Jobs: 1}))
	started := testenv.PIDs(pids)
	if len(started) > 36 || slices.ContainsFunc(started, testenv.Alive) {
		t.Errorf("%d games started %d processes, or left some", f.Planned(), len(started))
	}
}

func TestAGameInWhichEveryBotCrashesIsADraw(t *testing.T) {
	f := played(t, Spec{Games: 2, Entrants: []bot.Bot{testbot.New(t, "a", "start:exit=3"), testbot.New(t, "b", "turn:exit=4")}})
	for _, r := range must(f.Standings()).Rows {
		review := must(f.Review(r.Name))
		counted := 0
		for _, cause := range review.Causes {
			counted += cause.Count
		}
		if r.Draws != 2 || r.Rank != 1 || *r.Elo != 0 || r.Faults == 0 || counted != r.Faults || review.Causes[0].Fault != replay.Crash || review.Causes[0].Games != 2 {
			t.Errorf("%+v", review)
		}
	}
	wantAuditOK(t, f)
}

func TestProgressAndLiveStandings(t *testing.T) {
	f := create(t, Spec{Entrants: field(3), Games: 2})
	var done []int
	var held, most atomic.Int32
	var core sync.Mutex
	check(t, f.Run(t.Context(), Options{
		Jobs: 3,
		Acquire: func(context.Context) (func(), error) {
			core.Lock()
			most.Add(held.Add(1))
			return func() { held.Add(-1); core.Unlock() }, nil
		},
		Progress: func(p Progress) {
			if done = append(done, p.Done); must(f.Standings()).Games != p.Done || (p.Last == nil) != (p.Done == 0) {
				t.Errorf("the progress is %+v", p)
			}
		},
	}))
	if !slices.Equal(done, []int{0, 1, 2, 3, 4, 5, 6}) || most.Load() != 6 {
		t.Errorf("the progress was %v, with %d acquisitions", done, most.Load())
	}
}

func TestEvenOrderKeepsLiveStandingsFair(t *testing.T) {
	f, games := create(t, Spec{Entrants: field(15), Games: 2}), make([]int, 15)
	check(t, f.Run(t.Context(), Options{Even: true, Remote: &fakeQueue{room: 1, play: byPosition}, Progress: func(p Progress) {
		if p.Last != nil {
			games[p.Last.Entrants[0]]++
		}
		if slices.Max(games)-slices.Min(games) > 2 {
			t.Fatalf("the entrants have had seat 0 %v times", games)
		}
	}}))
}

// The clock is synctest's, and each game takes a second of it.
func TestTimeStopsAfterTheLastWholeRoundThatFits(t *testing.T) {
	for _, c := range []struct {
		kind           Kind
		entrants, want int
		limit          time.Duration
		warned         bool
	}{
		{RoundRobin, 4, 36, 23 * time.Second, false},
		{Swiss, 6, 18, 11500 * time.Millisecond, false},
		{RoundRobin, 20, 60, 29500 * time.Millisecond, true},
	} {
		synctest.Test(t, func(t *testing.T) {
			f, began, notices := create(t, Spec{Kind: c.kind, Entrants: field(c.entrants), Games: 8}), time.Now(), ""
			queue := &fakeQueue{room: 2, play: func(ctx context.Context, fx Fixture) ([]int64, error) {
				time.Sleep(time.Second)
				return byPosition(ctx, fx)
			}}
			check(t, f.Run(t.Context(), Options{Remote: queue, Time: c.limit, Notice: func(s string) { notices += s }}))
			s := must(f.Standings())
			if s.Games != c.want || time.Since(began) > c.limit+time.Second || strings.Contains(notices, "--format swiss") != c.warned {
				t.Errorf("%+v: %d games in %v; %s", c, s.Games, time.Since(began), notices)
			}
			for _, r := range s.Rows {
				if r.Games < s.Rows[0].Games-4 || r.Games > s.Rows[0].Games+4 {
					t.Errorf("%s played %d games, and %s %d", r.Name, r.Games, s.Rows[0].Name, s.Rows[0].Games)
				}
			}
			check(t, must(Open(f.Dir)).Run(t.Context(), Options{Remote: queue}))
			if len(files(f)) != f.Planned() {
				t.Errorf("resumed, it has %d games", len(files(f)))
			}
		})
	}
}

// A's wins take ten times as long as its losses, so the order in which games
// finish would tell against it.
func TestSequentialTestCountsPairsInPlanOrder(t *testing.T) {
	var reports []*Report
	for _, room := range []int{1, 50} {
		synctest.Test(t, func(t *testing.T) {
			f := create(t, Spec{Kind: Match, Entrants: field(2), SPRT: &rating.SPRT{Elo0: 0, Elo1: 50, Alpha: 0.05, Beta: 0.05}})
			queue := &fakeQueue{room: room, play: func(_ context.Context, fx Fixture) ([]int64, error) {
				scores, winner := make([]int64, 2), 0
				if time.Sleep(time.Second); fx.Seed>>fx.Entrants[0]%3 == 0 {
					winner = 1
				} else {
					time.Sleep(9 * time.Second)
				}
				scores[slices.Index(fx.Entrants, winner)] = fx.Seed
				return scores, nil
			}}
			check(t, f.Run(t.Context(), Options{Remote: queue}))
			before := files(f)
			check(t, f.Run(t.Context(), Options{Jobs: 1}))
			r := must(f.Report())
			if r.SPRT.Verdict != rating.H1 || len(before) != r.Games || !cmp.Equal(before, files(f)) || r.Verdict != "The test accepts H1: e0 is stronger than e1." {
				t.Errorf("%d files, and %+v", len(before), r)
			}
			reports = append(reports, r)
		})
	}
	if diff := cmp.Diff(reports[0], reports[1], anyPath); diff != "" {
		t.Error(diff)
	}
}

func TestWorkersComeAndGoAndAnUnplayableGameIsReported(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := create(t, Spec{Entrants: field(3), Games: 4})
		queue := &fakeQueue{play: func(ctx context.Context, fx Fixture) ([]int64, error) {
			if time.Sleep(time.Second); fx.Index == 1 {
				return nil, fmt.Errorf("%w: no java", ErrUnplayable)
			}
			return byPosition(ctx, fx)
		}}
		for i, room := range []int{1, 0, 5} {
			time.AfterFunc(time.Duration(i+1)*2500*time.Millisecond, func() { queue.setRoom(room) })
		}
		err := f.Run(t.Context(), Options{Remote: queue})
		wantError(t, err, "game 1: no worker could play the game: no java")
		if !errors.Is(err, ErrUnplayable) || len(files(f)) != 11 || !queue.closed || !paths.Exists(f.path(standingsFile)) {
			t.Errorf("it left %d games", len(files(f)))
		}
	})
}

func TestLocalJobsTakeWhatWorkersGiveBack(t *testing.T) {
	for _, refusal := range []error{ErrReturned, ErrUnplayable} {
		f, queue := create(t, Spec{Entrants: field(3), Games: 4}), &fakeQueue{room: 4}
		queue.play = func(context.Context, Fixture) ([]int64, error) {
			queue.setRoom(0)
			return nil, refusal
		}
		check(t, f.Run(t.Context(), Options{Jobs: 1, Remote: queue}))
		wantAuditOK(t, f)
	}
}

func TestAFullDiskNamesTheFileAndKeepsFinishedGames(t *testing.T) {
	testenv.Linux(t)
	for _, suffix := range []string{plainSuffix, packedSuffix} {
		f := create(t, Spec{Entrants: field(2), Games: 6, Compress: suffix == packedSuffix})
		err := f.Run(t.Context(), Options{Jobs: 1, Progress: func(p Progress) {
			if p.Done == 3 {
				check(t, os.Symlink("/dev/full", f.path(gamesDir, "3"+suffix+partSuffix)))
			}
		}})
		wantError(t, err, "cannot write "+f.path(gamesDir, "3"+suffix))
		wantError(t, err, "no space left")
		if len(files(f)) != 3 || must(f.Standings()).Games != 3 {
			t.Errorf("it left %d files", len(files(f)))
		}
		check(t, f.Run(t.Context(), Options{Jobs: 1}))
		wantAuditOK(t, f)
	}
}

func TestReportOfAMatch(t *testing.T) {
	a, b := testbot.New(t, "slow", "as=gain", "turn0:sleep=30"), testbot.New(t, "wrong", "as=random", `turn0:say={"vertex":-5}`)
	r := must(played(t, Spec{Kind: Match, Games: 8, Entrants: []bot.Bot{a, b}, Settings: small("random:n=16,p=0.3", "grid:rows=4,cols=4")}).Report())
	if r.Games != 8 || r.Wins+r.Draws+r.Losses != 8 || r.Pairs.Count() != 4 || r.Margin <= 0 ||
		r.ByMap[1].Games != 4 || r.BySeat[0].Games != 4 || r.BySeat[0].Wins+r.BySeat[1].Wins != r.Wins || r.ByVariant[0].Pairs != r.Pairs {
		t.Errorf("%+v", r)
	}
	if slow, wrong := r.Bots[0], r.Bots[1]; slow.Turns != 16 || slow.Faults != 0 || wrong.Faults != 4 || slow.P99MS < 30 || slow.MedianMS >= slow.WorstMS {
		t.Errorf("%+v", r.Bots)
	}
}

func TestWithAFieldTheBetterPlaceTakesThePair(t *testing.T) {
	a := finishedGame([]int{2, 0, 2}, 1, 5, 9)
	for want, b := range map[duel]Outcome{
		{1, 2, -45}: finishedGame([]int{2, 1, 2}, 60, 50, 90),
		{1, 1, 0}:   finishedGame([]int{2, 1, 2}, 7, 5, 2),
		{1, 0, -1}:  finishedGame([]int{2, 1, 2}, 1, 6, 9),
	} {
		if got := (pair{a, b}).duels(&Spec{Kind: Match, Entrants: field(3)}); got != [2]duel{want, want} {
			t.Errorf("got %v, want %v", got, want)
		}
	}
}
