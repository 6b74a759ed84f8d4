package director

import (
	"compress/gzip"
	"context"
	"errors"
	"math/rand/v2"
	"os"
	"slices"
	"time"

	"github.com/gavel-judge/gavel/judge"
	"github.com/gavel-judge/gavel/judge/arena/internal/store"
	"github.com/gavel-judge/gavel/judge/bot"
	"github.com/gavel-judge/gavel/judge/internal/matchmaker"
)

// An entry plays at least minGames, and up to maxGames while there is someone
// that it has not met. When all have, the ladder is idle.
const (
	minGames = 20
	maxGames = 60
	// maxReplays bounds the ladder's files and rows, however small they are.
	maxReplays = 20_000
	// idlePoll is how long a ladder with nothing to play takes to notice what another process changed.
	idlePoll = 5 * time.Second
	idleGap  = 25 * time.Millisecond
	// sitOutFor is how long an entry sits out after the judge failed in its round.
	sitOutFor = 2 * time.Minute
)

// A player is an entrant's submission, or a bundled bot with a submission of 0.
type player struct {
	name       string
	submission int64
}

// A field is who is on a section's ladder, and how often they have met.
type field struct {
	section int64
	players []player
	games   map[player]int
	met     map[[2]player]int
	counted []countedGame
	// out holds those who are not to be seated for now.
	out map[player]bool
}

// A countedGame has, by seat, positions in a field's players and their ranks.
type countedGame struct{ players, ranks []int }

// newField counts only the games whose players are all still on the ladder.
func newField(section int64, players []player, games []store.LadderGame) *field {
	f := &field{section: section, players: players, games: map[player]int{}, met: map[[2]player]int{}}
	position := map[player]int{}
	for at, p := range players {
		f.games[p], position[p] = 0, at
	}
	for _, g := range games {
		if slices.ContainsFunc(g.Seats, func(s store.Seat) bool { _, on := f.games[player{s.Name, s.Submission}]; return !on }) {
			continue
		}
		var counted countedGame
		for _, a := range g.Seats {
			counted.players, counted.ranks = append(counted.players, position[player{a.Name, a.Submission}]), append(counted.ranks, a.Rank)
			f.games[player{a.Name, a.Submission}]++
			for _, b := range g.Seats {
				f.met[[2]player{{a.Name, a.Submission}, {b.Name, b.Submission}}]++
			}
		}
		f.counted = append(f.counted, counted)
	}
	return f
}

func (f *field) needsGames(p player) bool {
	if p.submission == 0 || f.games[p] >= maxGames {
		return false
	}
	return f.games[p] < minGames || slices.ContainsFunc(f.players, func(other player) bool { return f.met[[2]player{p, other}] == 0 })
}

// table has the matchmaker choose p's opponents, first among those that it has not
// met. Every fourth round has a bundled bot, which ties the ratings together.
func (f *field) table(p player, seats int, seed uint64) (table []player) {
	maker := matchmaker.New(len(f.players), seats)
	for at, other := range f.players {
		if maker.Players[at].Out = f.out[other]; f.needsGames(other) {
			maker.Players[at].Due = maxGames
		}
	}
	for _, g := range f.counted {
		maker.Seat(g.players)
		maker.Record(g.players, g.ranks)
	}
	at := slices.Index(f.players, p)
	tier := func(other int) (tier int) {
		if maker.Met(at, other) {
			tier = 2
		}
		if f.players[other].submission != 0 || f.games[p]/seats%4 != 0 {
			tier++
		}
		return tier
	}
	for _, seated := range maker.TableFor(at, seats, seed, tier) {
		table = append(table, f.players[seated])
	}
	return table
}

// ladderNext plays one round, if any is due.
func (d *Director) ladderNext(ctx context.Context) (bool, error) {
	changed := d.Changed()
	// Wait for a core first: choosing a table takes one too, and an earlier choice could go stale.
	_, release, err := d.idleCore(ctx)
	if err != nil {
		return false, err
	}
	section, table, err := d.claimTable()
	release()
	if err != nil {
		return false, err
	}
	if table == nil {
		select {
		case <-ctx.Done():
		case <-changed:
		case <-time.After(idlePoll):
		}
		return true, nil
	}
	err = d.playRound(ctx, section, table)
	d.mu.Lock()
	defer d.mu.Unlock()
	// An entry that the judge cannot play always has the fewest games, and must not hold up the others.
	if delete(d.pairing, table[0]); err != nil {
		d.sittingOut[table[0]] = time.Now().Add(sitOutFor)
	}
	return true, err
}

// idleCore waits for a core that has been free for a moment. Otherwise the ladder
// would start bots in each gap between two checks, only to stop them again.
func (d *Director) idleCore(ctx context.Context) (held context.Context, release func(), err error) {
	for {
		if held, release, err = d.cores.acquire(ctx, forLadder); err != nil {
			return nil, nil, err
		}
		select {
		case <-time.After(idleGap):
			return held, release, nil
		case <-held.Done():
			if release(); ctx.Err() != nil {
				return nil, nil, ctx.Err()
			}
		}
	}
}

// claimTable finds the entry with the fewest games, in any open section, and its opponents.
func (d *Director) claimTable() (section int64, table []player, err error) {
	fields, err := d.fields()
	if err != nil {
		return 0, nil, err
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	var best *field
	var neediest player
	for _, f := range fields {
		for _, p := range f.players {
			if free := !d.pairing[p] && time.Now().After(d.sittingOut[p]); free && (best == nil || f.games[p] < best.games[neediest]) && f.needsGames(p) {
				best, neediest = f, p
			}
		}
	}
	if best == nil {
		return 0, nil, nil
	}
	d.pairing[neediest] = true
	out := map[player]bool{}
	for _, p := range best.players {
		if time.Now().Before(d.sittingOut[p]) {
			out[p] = true
		}
	}
	if len(best.players)-len(out) >= d.seats() {
		best.out = out
	}
	return best.section, best.table(neediest, d.seats(), rand.Uint64()), nil
}

func (d *Director) fields() ([]*field, error) {
	sections, err := d.Store.Sections()
	if err != nil {
		return nil, err
	}
	var fields []*field
	for _, c := range sections {
		if c.Stage(time.Now()) != store.Ladder {
			continue
		}
		entries, errEntries := d.Store.Entries(c.ID)
		games, errGames := d.Store.LadderGames(c.ID)
		if err := errors.Join(errEntries, errGames); err != nil {
			return nil, err
		}
		var players []player
		for _, e := range entries {
			players = append(players, player{e.Entrant, e.ID})
		}
		for _, b := range d.bundled {
			players = append(players, player{name: b.Name})
		}
		// A game may have no baselines to fill a table with, and a lone seat meets nobody.
		if len(players) >= d.seats() && d.seats() > 1 {
			fields = append(fields, newField(c.ID, players, games))
		}
	}
	return fields, nil
}

// playRound plays one deal from every rotation of the table, and stores all of its games or none.
func (d *Director) playRound(ctx context.Context, section int64, table []player) error {
	// The seed is new, so a ladder game reveals nothing about a finale's seed.
	deal, err := d.dealer.Deal(rand.IntN(d.Plan.Contest.Settings.Cycle()), judge.NewSeed())
	if err != nil {
		return err
	}
	dir, err := os.MkdirTemp(d.Store.Scratch(), "round-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	var games []store.Played
	for len(games) < len(table) {
		held, release, err := d.idleCore(ctx)
		if err != nil {
			return err
		}
		played, err := d.playGame(held, deal, slices.Concat(table[len(games):], table[:len(games)]), dir)
		gaveWay := held.Err() != nil
		release()
		switch {
		case err == nil:
			games = append(games, played)
		case errors.Is(err, errGone):
			return nil
		case !gaveWay || ctx.Err() != nil:
			return err
		}
	}
	if err := d.Store.AddRound(section, games); err != nil {
		return err
	}
	return d.Store.TrimLadder(d.LadderBytes, maxReplays)
}

var errGone = errors.New("an entry has left the ladder, or the ladder has closed")

func (d *Director) playGame(ctx context.Context, deal judge.Deal, table []player, dir string) (played store.Played, err error) {
	g := &judge.Game{Deal: deal, Limits: d.Plan.Contest.Settings.Limits}
	for _, p := range table {
		b, release, err := d.ladderBot(ctx, p)
		if err != nil {
			return played, err
		}
		defer release()
		g.Bots = append(g.Bots, b)
	}
	file, err := os.CreateTemp(dir, "")
	if err != nil {
		return played, err
	}
	defer file.Close()
	var j judge.Judge
	defer j.Close()
	zipped, _ := gzip.NewWriterLevel(file, gzip.BestSpeed) // The level is valid.
	result, err := j.Play(ctx, g, zipped)
	if err == nil {
		err = errors.Join(zipped.Close(), file.Sync())
	}
	if err != nil {
		return played, errors.Join(err, os.Remove(file.Name()))
	}
	played.Path = file.Name()
	for seat, p := range table {
		played.Seats = append(played.Seats, store.Seat{Name: p.name, Submission: p.submission, Score: result.Scores[seat], Rank: result.Ranks[seat], Faults: result.Faults[seat]})
	}
	return played, nil
}

func (d *Director) ladderBot(ctx context.Context, p player) (bot.Bot, func(), error) {
	if p.submission == 0 {
		return d.bundled[slices.IndexFunc(d.bundled, func(b bot.Bot) bool { return b.Name == p.name })], func() {}, nil
	}
	sub, err := d.Store.Submission(p.submission)
	if err != nil {
		return bot.Bot{}, nil, err
	}
	section, err := d.Store.Section(sub.Section)
	if err != nil {
		return bot.Bot{}, nil, err
	}
	if !sub.Playing || section.Stage(time.Now()) != store.Ladder {
		return bot.Bot{}, nil, errGone
	}
	return d.files.take(ctx, sub)
}
