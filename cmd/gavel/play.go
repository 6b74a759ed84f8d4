package main

import (
	"errors"
	"os"

	"github.com/urfave/cli/v2"

	"github.com/gavel-judge/gavel/internal/badinput"
	"github.com/gavel-judge/gavel/judge"
)

func init() { commands = append(commands, playCommand) }

func playCommand() *cli.Command {
	return &cli.Command{
		Name: "play", ArgsUsage: "BOT BOT…",
		Usage: "play one game, with seats in the order given",
		Flags: gameFlags(
			&cli.StringFlag{Name: "out", Usage: "write the replay to `FILE`", DefaultText: "a new file in " + outDir},
			jsonFlag(),
		),
		Action: play,
	}
}

func play(c *cli.Context) error {
	if err := needArgs(c, 2, -1); err != nil {
		return err
	}
	g, err := gameToPlay(c)
	if err != nil {
		return err
	}
	out, err := createReplay(c)
	if err != nil {
		return err
	}
	var j judge.Judge
	defer j.Close()
	result, err := j.Play(c.Context, g, out)
	if err = errors.Join(err, out.Close()); err != nil {
		return err
	}
	printf("%v %v %s\n", result.Players, result.Scores, out.Name())
	return nil
}

func gameToPlay(c *cli.Context) (*judge.Game, error) {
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
	deal, err := dealer.Deal(int(seed%int64(settings.Cycle())), seed)
	return &judge.Game{Deal: deal, Bots: bots, Limits: settings.Limits}, badinput.Mark(err)
}

func createReplay(c *cli.Context) (*os.File, error) {
	if c.IsSet("out") {
		return createNew(c.String("out"))
	}
	return createOutput("game")
}
