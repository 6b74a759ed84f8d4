package results

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"slices"
	"time"

	"github.com/gavel-judge/gavel/internal/text"
	"github.com/gavel-judge/gavel/judge/arena/internal/store"
	"github.com/gavel-judge/gavel/judge/contest"
	"github.com/gavel-judge/gavel/judge/referee"
	"github.com/gavel-judge/gavel/judge/replay"
)

// Replay returns a game by its id, with the logs, notes and raw answers of
// only those seats that the user may see. It never returns a game that has not
// ended, so what a seat has declared in secret stays secret until then.
// While entries are open, a game with secrets is shown as the user's seats knew it.
func (r *Results) Replay(id string, user store.User) (*replay.Replay, Place, error) {
	place, err := r.find(id, user)
	if err != nil {
		return nil, place, err
	}
	game, err := r.read(place.path, user)
	if errors.Is(err, fs.ErrNotExist) {
		err = errNoGame(id)
	}
	return game, place, err
}

func errNoGame(id string) error {
	return store.NotFound("there is no finished game called %q: the ladder keeps only its latest replays", text.Clip(id, 60))
}

func (r *Results) read(path string, user store.User) (*replay.Replay, error) {
	game, err := replay.ReadFile(path)
	if err != nil {
		return nil, err
	} else if game.Result == nil {
		return nil, fs.ErrNotExist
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
	// Sections share their maps, so a closed section's games would give away an open one's secrets.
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

// A Place is where in the arena a game was played.
type Place struct {
	Section string
	// Table is "" for a finale that is void.
	Table Table
	path  string
}

func (r *Results) find(id string, user store.User) (Place, error) {
	var number int64
	var index int
	if _, err := fmt.Sscanf(id, "ladder-%d", &number); err == nil && id == fmt.Sprint("ladder-", number) {
		section, err := r.store.LadderSection(number)
		if errors.Is(err, store.ErrNotFound) {
			err = errNoGame(id)
		}
		return Place{section.Name, Ladder, r.store.LadderPath(number)}, err
	}
	if _, err := fmt.Sscanf(id, "finale-%d-%d", &number, &index); err != nil || id != fmt.Sprintf("finale-%d-%d", number, index) {
		return Place{}, errNoGame(id)
	}
	folder, section, err := r.FinaleFor(number, user)
	if err != nil {
		return Place{}, err
	}
	place := Place{Section: section.Name, path: folder.ReplayPath(index)}
	if section.Finale.ID == number {
		place.Table = Finale
	}
	return place, nil
}

// ErrVoid is the error for a finale whose section has been reopened.
var ErrVoid = errors.New("that finale is void: the organiser has reopened its section, and a new finale will decide")

// FinaleFor returns a finale and its section. Only the organiser may see one that is void.
func (r *Results) FinaleFor(id int64, user store.User) (*contest.Folder, store.Section, error) {
	folder, err := r.Finale(id)
	if err != nil {
		return nil, store.Section{}, err
	}
	section, err := r.store.FinaleSection(id)
	if err == nil && section.Finale.ID != id && !user.Organiser {
		err = ErrVoid
	}
	return folder, section, err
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
