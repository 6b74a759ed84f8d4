package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/urfave/cli/v2"

	"github.com/gavel-judge/gavel/internal/badinput"
	"github.com/gavel-judge/gavel/internal/text"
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
	out, err := createReplay(c.String("out"))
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

// createReplay creates the file at path, or a new one if path is "".
func createReplay(path string) (f *os.File, err error) {
	if path != "" {
		return createNew(path)
	}
	_, err = newOutput("game", ".jsonl", func(path string) error {
		f, err = os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
		return err
	})
	return f, err
}

// createNew creates a file that the user named, and never replaces one.
func createNew(path string) (*os.File, error) {
	_ = os.MkdirAll(filepath.Dir(path), 0o755) // If it fails, so does the next line.
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
	switch {
	case errors.Is(err, fs.ErrExist):
		return nil, badinput.Errorf("%s exists already, and gavel overwrites nothing: choose another name", path)
	case err != nil:
		return nil, fmt.Errorf("cannot create %s: %w", path, text.Cause(err))
	}
	return f, nil
}
