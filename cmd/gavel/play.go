package main

import (
	"errors"
	"os"

	"github.com/urfave/cli/v2"

	"github.com/gavel-judge/gavel/internal/badinput"
	"github.com/gavel-judge/gavel/internal/text"
	"github.com/gavel-judge/gavel/judge"
	"github.com/gavel-judge/gavel/judge/bot"
	"github.com/gavel-judge/gavel/judge/game"
	"github.com/gavel-judge/gavel/judge/referee"
	"github.com/gavel-judge/gavel/judge/replay"
	"github.com/gavel-judge/gavel/judge/replay/narrate"
	"github.com/gavel-judge/gavel/judge/viewer"
)

func init() { commands = append(commands, playCommand) }

func playCommand() *cli.Command {
	return &cli.Command{
		Name: "play", ArgsUsage: "BOT BOT…",
		Usage: "play one game, with the bots seated in the order given",
		Flags: gameFlags(
			&cli.StringFlag{Name: "out", Usage: "write the replay to `FILE`, compressed if its name ends in .gz", DefaultText: "a new file in " + outDir},
			jsonFlag(),
			watchFlag(),
			boolFlag("step", "show each turn, and stop the clock until you press Enter"),
			&cli.StringFlag{Name: "from", Usage: "use the map, rules, seeds and time limits of this `REPLAY`"},
			&cli.StringFlag{Name: "transcript", Usage: "write all that is sent to and from the bots to `FILE`"},
			&cli.IntFlag{Name: "debug", DefaultText: "none", Usage: "for a debugger: never time or pause the bot in this `SEAT` (the first is 0), print its process id, and show its log live"},
		),
		Action: play,
	}
}

func play(c *cli.Context) error {
	if err := needArgs(c, 1, -1); err != nil {
		return err
	}
	g, err := gameToPlay(c)
	if err != nil {
		return err
	}
	if g.Hooks.Debug, err = debugSeat(c, g); err != nil {
		return err
	}
	files, err := createPlayFiles(c)
	if err != nil {
		return err
	}
	g.Hooks.Transcript = files.transcriptWriter()
	summary := &gameSummary{}
	follow(g, summary.observe)
	if c.Bool("step") {
		followSteps(c, g)
	}
	w, err := watchGame(c, g)
	if err != nil {
		return files.abandon(c, errors.Join(err, files.Close()))
	}
	defer w.close()
	var j judge.Judge
	result, err := j.Play(c.Context, g, files)
	j.Close()
	if err = errors.Join(err, files.Close()); err != nil {
		return files.abandon(c, err)
	}
	defer w.linger(c)
	if c.Bool("json") {
		return printJSON(playResult{g.Game.Name(), g.Seed, result.Players, result.Scores, result.Ranks, result.Faults, result.Reason, files.path})
	}
	if !c.Bool("step") {
		summary.print(result)
	}
	printf("To see the game: gavel replay %s\n", text.Shell(files.path))
	return nil
}

type playResult struct {
	Game    string   `json:"game"`
	Seed    int64    `json:"seed"`
	Players []string `json:"players"`
	Scores  []int64  `json:"scores"`
	Ranks   []int    `json:"ranks"`
	Faults  []int    `json:"faults"`
	Reason  string   `json:"reason,omitempty"`
	Replay  string   `json:"replay"`
}

// follow adds to what is told of each record.
func follow(g *judge.Game, next func(replay.Record, game.State) error) {
	before := g.Hooks.Record
	g.Hooks.Record = func(record replay.Record, state game.State) error {
		if before != nil {
			if err := before(record, state); err != nil {
				return err
			}
		}
		return next(record, state)
	}
}

func followSteps(c *cli.Context, g *judge.Game) {
	out := os.Stdout
	if c.Bool("json") {
		out = os.Stderr
	}
	steps := newStepper(out, g.Board, true)
	follow(g, func(record replay.Record, state game.State) error { return steps.show(c.Context, record, state) })
}

func gameToPlay(c *cli.Context) (*judge.Game, error) {
	if c.IsSet("from") {
		return gameToPlayAgain(c)
	}
	bots, settings, err := botsAndSettings(c, c.Args().Slice())
	if err != nil {
		return nil, err
	}
	seed, err := readSeed(c)
	if err != nil {
		return nil, err
	}
	dealer, err := judge.NewDealer(settings, len(bots))
	if err != nil {
		return nil, badinput.Mark(err)
	}
	// Of several maps or variants, the seed picks one.
	deal, err := dealer.Deal(int(seed%int64(settings.Cycle())), seed)
	return &judge.Game{Deal: deal, Bots: bots, Limits: settings.Limits}, badinput.Mark(err)
}

func gameToPlayAgain(c *cli.Context) (*judge.Game, error) {
	for _, flag := range dealFlags() {
		if name := flag.Names()[0]; c.IsSet(name) && name != "game" {
			return nil, badinput.Errorf("--from takes the game, map, rules and seeds from the replay: leave out --%s", name)
		}
	}
	path := c.String("from")
	r, err := replay.ReadFile(path)
	if err != nil {
		return nil, badinput.Mark(err)
	}
	deal, err := judge.Redeal(r.Header)
	if err != nil {
		return nil, badinput.Errorf("replay %s: %w", path, err)
	}
	if c.NArg() != len(deal.SeatSeeds) {
		return nil, badinput.Errorf("replay %s has %d seats, so --from needs that many bots, not %d", path, len(deal.SeatSeeds), c.NArg())
	}
	if r.Header.Concealed {
		return nil, badinput.Errorf("replay %s holds only what some seats were told, and not the deal", path)
	}
	if r.Header.Referee != nil && !c.IsSet("game") {
		return nil, badinput.Errorf("replay %s: to play %s again, %w", path, r.Header.Game, referee.ErrAbsent)
	}
	bots, settings, err := botsAt(c, r.Header, c.Args().Slice())
	if err != nil {
		return nil, err
	}
	deal.Game = settings.Referee
	return &judge.Game{Deal: deal, Bots: bots, Limits: settings.Limits}, badinput.Mark(deal.Info().CheckSeats(len(bots)))
}

// botsAt reads BOT arguments and the game flags, over a replay's game and clock.
// Its sandbox is left out, as that is the choice of whoever runs the bots now.
func botsAt(c *cli.Context, h *replay.Header, args []string) ([]bot.Bot, judge.Settings, error) {
	played, _, err := h.Board()
	if err != nil {
		return nil, judge.Settings{}, badinput.Mark(err)
	}
	base := judge.Options{Referee: referee.For(played), Limits: h.Limits}
	base.Limits.Sandbox, base.Limits.Memory, base.Limits.Fresh = false, 0, false
	bots, settings, err := botsOver(c, base, args)
	if err == nil && settings.Game != h.Game {
		err = checkStored(c, settings.Referee, h.Game)
	}
	return bots, settings, err
}

func debugSeat(c *cli.Context, g *judge.Game) (*judge.Debug, error) {
	if !c.IsSet("debug") {
		return nil, nil
	}
	seat := c.Int("debug")
	if seat < 0 || seat >= len(g.Bots) {
		return nil, badinput.Errorf("--debug takes a seat from 0 to %d, not %d", len(g.Bots)-1, seat)
	}
	return &judge.Debug{
		Seat: seat, Log: &text.SafeWriter{Out: os.Stderr},
		Started: func(pid int) { progressf("Seat %d, %s, is pid %d, and has no clock.", seat, g.Bots[seat].Name, pid) },
	}, nil
}

// A gameSummary gathers each seat's first fault of each kind.
type gameSummary struct {
	terminal viewer.Terminal
	header   *replay.Header
	faults   []string
	seen     map[seatFault]bool
}

type seatFault struct {
	seat  int
	fault replay.Fault
}

func (s *gameSummary) observe(record replay.Record, state game.State) error {
	switch r := record.(type) {
	case *replay.Header:
		s.header, s.seen = r, map[seatFault]bool{}
		s.terminal.Record(r, state)
	case *replay.Setup:
		s.noteFault(r.Seat, nil, r.Exchange)
	case *replay.Turn:
		s.noteFault(r.Seat, &r.Turn, r.Exchange)
	}
	return nil
}

func (s *gameSummary) noteFault(seat int, turn *int, e replay.Exchange) {
	if key := (seatFault{seat, e.Fault}); e.Fault != "" && !s.seen[key] {
		s.seen[key] = true
		s.faults = append(s.faults, text.Line(s.header.Players[seat].Name)+": "+narrate.Fault(turn, e))
	}
}

func (s *gameSummary) print(result *replay.Result) {
	printf("%s\n\n%s\n", narrate.Game(s.header), s.terminal.Result(result))
	for _, fault := range s.faults {
		printf("%s\n", fault)
	}
}
