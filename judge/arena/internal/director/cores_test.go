package director

import (
	"context"
	"fmt"
	"slices"
	"testing"
	"testing/synctest"

	"pgregory.net/rapid"

	"github.com/gavel-judge/gavel/internal/testenv"
	"github.com/gavel-judge/gavel/judge/arena/internal/store"
)

func TestChecksComeFirstAndOnlyTheLadderGivesWay(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := cores{free: 3}
		finale, endFinale, _ := c.acquire(t.Context(), forFinale)
		older, endOlder, _ := c.acquire(t.Context(), forLadder)
		newer, endNewer, _ := c.acquire(t.Context(), forLadder)
		var order []priority
		ask := func(ctx context.Context, p priority) {
			go func() {
				if _, release, err := c.acquire(ctx, p); err == nil {
					order = append(order, p)
					release()
				}
			}()
			synctest.Wait()
		}
		impatient, giveUp := context.WithCancel(t.Context())
		ask(impatient, forLadder)
		giveUp()
		ask(t.Context(), forLadder)
		ask(t.Context(), forFinale)
		if newer.Err() == nil || older.Err() != nil {
			t.Error("one waiter should end the newer ladder game, and no other")
		}
		ask(t.Context(), forCheck)
		ask(t.Context(), forCheck)
		if finale.Err() != nil || len(order) > 0 {
			t.Errorf("a finale's game was ended, or %v ran without a core", order)
		}
		endNewer()
		synctest.Wait()
		if want := []priority{forCheck, forCheck, forFinale, forLadder}; !slices.Equal(order, want) {
			t.Errorf("the order is %v, not %v", order, want)
		}
		endOlder()
		if endFinale(); c.free != 3 {
			t.Errorf("%d cores are free in the end", c.free)
		}
	})
}

func TestTheLadderComesToRest(t *testing.T) {
	testenv.Property(t, func(t *rapid.T) {
		seats := rapid.IntRange(2, 4).Draw(t, "seats")
		players := []player{{name: "a"}, {name: "b"}, {name: "c"}}
		for id := range rapid.Int64Range(1, 8).Draw(t, "entries") {
			players = append(players, player{fmt.Sprint("team", id), id + 1})
		}
		// The games of an entry that has been replaced count for nobody.
		games := slices.Repeat([]store.LadderGame{{Seats: []store.Seat{{Name: "team0", Submission: 1}, {Name: "team1", Submission: 99}}}}, maxGames)
		f := newField(1, players, games)
		for slices.ContainsFunc(players, f.needsGames) {
			var g store.LadderGame
			for _, p := range f.table(players[slices.IndexFunc(players, f.needsGames)], seats, rapid.Uint64().Draw(t, "seed")) {
				g.Seats = append(g.Seats, store.Seat{Name: p.name, Submission: p.submission})
			}
			if games = append(games, slices.Repeat([]store.LadderGame{g}, seats)...); len(games) > maxGames*len(players) {
				t.Fatal("the ladder never rests")
			}
			f = newField(1, players, games)
		}
		for _, p := range players[3:] {
			for _, other := range players {
				if f.games[p] < minGames || f.met[[2]player{p, other}] == 0 {
					t.Fatalf("%v rests after %d games, %d of them with %v", p, f.games[p], f.met[[2]player{p, other}], other)
				}
			}
		}
	})
}
