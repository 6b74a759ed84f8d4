package results

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"slices"
	"time"

	"github.com/gavel-judge/gavel/internal/text"
	"github.com/gavel-judge/gavel/judge/arena/internal/store"
	"github.com/gavel-judge/gavel/judge/referee"
	"github.com/gavel-judge/gavel/judge/replay"
)

// Replay returns a game by its id, with the logs, notes and raw answers of
// only those seats that the user may see. It never returns a game that has not
// ended, so what a seat has declared in secret stays secret until then.
// While entries are open, a game with secrets is shown as the user's seats knew it.
func (r *Results) Replay(id string, user store.User) (*replay.Replay, error) {
	none := store.NotFound("there is no finished game called %q: the ladder keeps only its latest replays", text.Clip(id, 60))
	path, err := r.replayPath(id)
	if path == "" {
		return nil, cmp.Or(err, none)
	}
	game, err := replay.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) || err == nil && game.Result == nil {
		return nil, none
	} else if err != nil {
		return nil, err
	}
	game.Header.Redacted = !user.Organiser
	for seat, p := range game.Header.Players {
		if game.Header.Redacted && user.MaySee(p.Name) {
			game.Header.PrivateSeats = append(game.Header.PrivateSeats, seat)
		}
	}
	for i, record := range game.Records {
		seat := 0
		switch record := record.(type) {
		case *replay.Setup:
			seat = record.Seat
		case *replay.Turn:
			seat = record.Seat
		}
		if !user.MaySee(game.Header.Players[seat].Name) {
			game.Records[i] = replay.Redact(record)
		}
	}
	if user.Organiser || !hasSecrets(game) {
		return game, nil
	}
	// Sections share their maps, so one's finished games would tell on another's.
	sections, err := r.store.Sections()
	if err != nil {
		return nil, err
	}
	if slices.ContainsFunc(sections, func(c store.Section) bool { return c.Stage(time.Now()) == store.Ladder }) {
		conceal(game, game.Header.PrivateSeats)
	}
	return game, nil
}

// hasSecrets holds if the game says that it has, or its referee told some seats
// what it did not tell others.
func hasSecrets(game *replay.Replay) bool {
	return game.Header.Info().Hidden || slices.ContainsFunc(game.Records, func(record replay.Record) bool {
		step, ok := record.(*replay.Step)
		return ok && slices.ContainsFunc(step.Moves, func(m referee.Move) bool { return m.To != nil })
	})
}

func conceal(game *replay.Replay, seats []int) {
	for i, record := range game.Records {
		game.Records[i] = replay.Conceal(record, seats)
	}
	game.Header, game.Result = replay.Conceal(game.Header, seats).(*replay.Header), replay.Conceal(game.Result, seats).(*replay.Result)
}

// replayPath returns "" for an id that names no game.
func (r *Results) replayPath(id string) (string, error) {
	var number int64
	var index int
	if _, err := fmt.Sscanf(id, "ladder-%d", &number); err == nil && id == fmt.Sprint("ladder-", number) {
		return r.store.LadderPath(number), nil
	}
	if _, err := fmt.Sscanf(id, "finale-%d-%d", &number, &index); err != nil || id != fmt.Sprintf("finale-%d-%d", number, index) {
		return "", nil
	}
	folder, err := r.Finale(number)
	if err != nil {
		return "", err
	}
	return folder.ReplayPath(index), nil
}

// WriteReplay writes a finished game as JSON Lines.
func WriteReplay(out io.Writer, game *replay.Replay) error {
	w := replay.NewWriter(out)
	for _, record := range game.All() {
		if err := w.Write(record); err != nil {
			return err
		}
	}
	return nil
}
