package store

import (
	"database/sql"
	"errors"
	"os"
	"path/filepath"
	"strconv"

	"github.com/gavel-judge/gavel/internal/atomicfile"
)

// A LadderGame is a finished game on a section's ladder.
type LadderGame struct {
	ID int64
	// Kept is false once its replay has made room for newer ones.
	Kept  bool
	Seats []Seat
}

// A Seat is how one bot did in a ladder game.
type Seat struct {
	Name string
	// Submission is 0 for a bundled bot.
	Submission int64
	Score      int64
	// Rank is from 1. A referee may give ranks that the scores do not.
	Rank, Faults int
}

// A Played is a game to be stored, with its gzipped replay synced in Scratch.
type Played struct {
	Seats []Seat
	Path  string
}

// LadderPath returns where a ladder game's replay is.
func (s *Store) LadderPath(id int64) string {
	return filepath.Join(s.Dir, ladderDir, strconv.FormatInt(id, 10)+".jsonl.gz")
}

// AddRound stores the games of one round together, so that seats stay balanced.
func (s *Store) AddRound(section int64, games []Played) error {
	return s.write(func(tx querier) error {
		for _, g := range games {
			info, err := os.Stat(g.Path)
			if err != nil {
				return err
			}
			id, err := one(tx, scanInt, `INSERT INTO ladder_games (section, size) VALUES (?, ?) RETURNING id`, section, info.Size())
			for at := 0; at < len(g.Seats) && err == nil; at++ {
				seat := g.Seats[at]
				err = exec(tx, `INSERT INTO ladder_seats VALUES (?, ?, ?, nullif(?, 0), ?, ?, ?)`, id, at, seat.Name, seat.Submission, seat.Score, seat.Faults, seat.Rank)
			}
			if err == nil {
				err = os.Rename(g.Path, s.LadderPath(id))
			}
			if err != nil {
				return err
			}
		}
		return atomicfile.Sync(filepath.Join(s.Dir, ladderDir))
	})
}

// LadderGames returns a section's games, the oldest first.
func (s *Store) LadderGames(section int64) ([]LadderGame, error) {
	seats, err := all(s.reads, func(rows *sql.Rows, g *LadderGame) error {
		g.Seats = make([]Seat, 1)
		return rows.Scan(&g.ID, &g.Kept, &g.Seats[0].Name, &g.Seats[0].Submission, &g.Seats[0].Score, &g.Seats[0].Faults, &g.Seats[0].Rank)
	}, `SELECT g.id, g.size > 0, t.name, coalesce(t.submission, 0), t.score, t.faults, t.place
		FROM ladder_games g JOIN ladder_seats t ON t.game = g.id WHERE g.section = ? ORDER BY g.id, t.seat`, section)
	var games []LadderGame
	for _, g := range seats {
		if last := len(games) - 1; last >= 0 && games[last].ID == g.ID {
			games[last].Seats = append(games[last].Seats, g.Seats...)
		} else {
			games = append(games, g)
		}
	}
	return games, err
}

// TrimLadder removes the oldest replays until the rest are at most count, and
// take at most size bytes. A result outlives its replay while it still counts.
func (s *Store) TrimLadder(size int64, count int) error {
	var ids []int64
	err := s.write(func(tx querier) (err error) {
		ids, err = all(tx, scanInt, `UPDATE ladder_games SET size = 0 WHERE id IN (
			SELECT id FROM (SELECT id, sum(size) OVER newer AS total, count(*) OVER newer AS n
				FROM ladder_games WHERE size > 0 WINDOW newer AS (ORDER BY id DESC))
			WHERE total > ? OR n > ?) RETURNING id`, size, count)
		if len(ids) == 0 {
			return err
		}
		return exec(tx, `DELETE FROM ladder_games WHERE size = 0 AND id IN
			(SELECT game FROM ladder_seats WHERE submission IS NOT NULL AND submission NOT IN playing)`)
	})
	if err != nil {
		return err
	}
	return s.removeReplays(ids)
}

func (s *Store) removeReplays(games []int64) (err error) {
	for i := 0; i < len(games) && err == nil; i++ {
		err = os.RemoveAll(s.LadderPath(games[i]))
	}
	return err
}

func (s *Store) removeStrayReplays() error {
	ids, err := all(s.reads, scanInt, `SELECT id FROM ladder_games WHERE size > 0`)
	if err != nil {
		return err
	}
	wanted := map[string]bool{}
	for _, id := range ids {
		wanted[s.LadderPath(id)] = true
	}
	files, _ := os.ReadDir(filepath.Join(s.Dir, ladderDir)) // Before the first start there is none.
	for _, f := range files {
		if path := filepath.Join(s.Dir, ladderDir, f.Name()); !wanted[path] {
			err = errors.Join(err, os.Remove(path))
		}
	}
	return err
}
