package arena

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/gavel-judge/gavel/judge/arena/internal/classlist"
	"github.com/gavel-judge/gavel/judge/arena/internal/store"
)

// fillLadder gives an arena entrants who have each played 60 games, after which a ladder rests.
func fillLadder(b *testing.B, dir string, entrants int) {
	s, err := store.Open(dir)
	check(b, err)
	defer s.Close()
	check(b, s.Claim())
	scratch := func(name int) string {
		path := filepath.Join(s.Scratch(), fmt.Sprint(name))
		check(b, os.WriteFile(path, []byte(passer), 0o644))
		return path
	}
	rows := make([]classlist.Row, entrants)
	for i := range rows {
		rows[i].Name = fmt.Sprintf("entrant-%04d", i)
	}
	check(b, s.Admit(rows, func([]store.Admission) error { return nil }))
	for _, row := range rows {
		_, err := s.Submit(store.Submission{Entrant: row.Name, Filename: "bot", Received: time.Now(), Size: int64(len(passer)), Status: store.Passed}, scratch(0))
		check(b, err)
	}
	random := rand.New(rand.NewPCG(1, 1))
	var games []store.Played
	for range 60 {
		for order := random.Perm(entrants); len(order) > 1; order = order[2:] {
			seats := make([]store.Seat, 2)
			for at := range seats {
				seats[at] = store.Seat{Name: rows[order[at]].Name, Submission: int64(order[at] + 1), Score: int64(1 - at), Rank: at + 1}
			}
			games = append(games, store.Played{Seats: seats, Path: scratch(len(games))})
		}
	}
	check(b, s.AddRound(1, games))
}

// Each visit is the first since a start, so no result has been kept. The target is a second.
func BenchmarkPagesOfAThousandEntrants(b *testing.B) {
	s := newSite(b)
	s.start().stop()
	fillLadder(b, s.config.Dir, 1000)
	for _, path := range []string{"/", "/games", "/organiser", "/submissions"} {
		b.Run(path, func(b *testing.B) {
			for b.Loop() {
				b.StopTimer()
				cookie := s.start().signIn(s.organiser).cookie
				s.wantPage("/rules", "", "This arena runs")
				b.StartTimer()
				if a := s.send("GET", path, nil, "Cookie", cookie); a.status != 200 {
					b.Fatalf("%d %s", a.status, a.body)
				}
				b.StopTimer()
				s.stop()
				b.StartTimer()
			}
		})
	}
}
