// Package gamedir opens a game that is a folder with a game.toml, and runs the
// referee program in it.
package gamedir

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/gavel-judge/gavel/internal/atomicfile"
	"github.com/gavel-judge/gavel/internal/badinput"
	"github.com/gavel-judge/gavel/internal/paths"
	"github.com/gavel-judge/gavel/internal/text"
	"github.com/gavel-judge/gavel/judge/bot"
	"github.com/gavel-judge/gavel/judge/game/registry"
	"github.com/gavel-judge/gavel/judge/internal/build"
	"github.com/gavel-judge/gavel/judge/internal/client"
	"github.com/gavel-judge/gavel/judge/internal/launch"
	"github.com/gavel-judge/gavel/judge/internal/sandbox"
	"github.com/gavel-judge/gavel/judge/referee"
	"github.com/gavel-judge/gavel/judge/replay"
	"github.com/gavel-judge/gavel/maps"
)

const (
	fileName = "game.toml"
	maxBytes = 128 << 20
)

// folder is the Referee of a game's folder. The embedded one is referee.Absent,
// which gives what needs no folder.
type folder struct {
	referee.Referee
	*description
	// program is nil until Build.
	program *client.Program
}

// Is reports whether path is a game's folder, or its game.toml.
func Is(path string) bool {
	return filepath.Base(path) == fileName || paths.Exists(filepath.Join(path, fileName))
}

// Find returns the game that --game names: a built-in one, which wins over a
// path, a folder with a game.toml, or that file. It runs nothing, so the game
// must be given to Build before it is started. It must be closed.
func Find(spec string) (referee.Referee, error) {
	builtIn, err := registry.Find(spec)
	if err == nil {
		return referee.For(builtIn), nil
	}
	if !paths.Exists(spec) {
		return nil, badinput.Errorf("%w, or give the path of a folder with a %s", err, fileName)
	}
	f, err := read(spec)
	if err != nil {
		return nil, badinput.Mark(err)
	}
	return f, nil
}

// Open is Find and then Build.
func Open(ctx context.Context, spec string, limits replay.Limits) (referee.Referee, error) {
	game, err := Find(spec)
	if err != nil {
		return nil, err
	}
	return game, Build(ctx, game, limits)
}

func read(path string) (*folder, error) {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		if path = filepath.Join(path, fileName); !paths.Exists(path) {
			return nil, fmt.Errorf(`%s has no %s: "gavel init --referee python DIR" writes a game to start from`, filepath.Dir(path), fileName)
		}
	} else if filepath.Base(path) != fileName {
		return nil, fmt.Errorf("%s is neither a game's folder nor its %s", path, fileName)
	}
	d, err := readDescription(path)
	if err != nil {
		return nil, err
	}
	files := asBot(&d.info)
	if size, err := files.Size(); err != nil {
		return nil, err
	} else if size > maxBytes {
		return nil, fmt.Errorf("the game in %s is larger than the limit of %d MiB: its whole folder counts", d.info.Dir, maxBytes>>20)
	}
	d.info.SHA256, err = files.Hash()
	return &folder{Referee: referee.Absent(d.name, &d.info), description: d}, err
}

// asBot wraps a game's folder in a Bot, to reuse the code that hashes and copies one.
func asBot(info *referee.Info) *bot.Bot {
	return &bot.Bot{Kind: bot.Folder, Path: info.Dir, SHA256: info.SHA256}
}

// Build gets a game's referee ready to be started, in the sandbox if the limits
// ask for one. It compiles the referee if need be. A built-in game needs none of it.
func Build(ctx context.Context, game referee.Referee, limits replay.Limits) error {
	f, ok := game.(*folder)
	if !ok || f.program != nil {
		return nil
	}
	if err := f.checkLimits(limits); err != nil {
		return err
	}
	// A low --memory is meant for the bots, so it does not apply to the referee.
	limits = replay.Limits{Sandbox: limits.Sandbox, Memory: max(limits.Memory, sandbox.DefaultMemory)}
	program, err := bot.Resolver{Dir: f.info.Dir, Game: f.name, AtHome: true}.FindSpec(cmp.Or(f.programSpec, f.spec))
	if err = badinput.Mark(err); err == nil {
		err = program.Build(ctx, limits)
	}
	var run bot.Invocation
	if err == nil {
		run, err = program.Invocation()
	}
	if err == nil {
		err = build.Spare(run.Dir)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", f.path, f.doc.At(fmt.Errorf("referee %s: %w", text.Shell(f.spec), err), "referee"))
	}
	command := launch.Program(run).Command(limits)
	if command.Sandbox != nil {
		command.Sandbox.AnyCore = true
	}
	f.program = &client.Program{Game: f.name, Info: &f.info, Command: command, StepLimit: client.StepLimit, GameMS: f.gameMS, Arguments: f.arguments}
	return nil
}

// Copy copies a game's folder to dir, which must not exist, and makes sure that
// the copy is on the disk and has the game's hash.
func Copy(info *referee.Info, dir string) error {
	staged, err := os.MkdirTemp(filepath.Dir(dir), ".gavel-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(staged)
	copied, err := asBot(info).CopyTo(staged)
	if err != nil {
		return fmt.Errorf("cannot keep a copy of the game: %w", err)
	}
	return atomicfile.Rename(copied.Path, dir)
}

// Resolver returns what finds bots for a game, its baselines among them.
// Relative paths start from dir.
func Resolver(game referee.Referee, dir string) bot.Resolver {
	r := bot.Resolver{Dir: dir, Game: game.Name(), Baselines: map[string]string{}, BaselineDir: game.Info().Dir}
	for _, baseline := range game.Info().Baselines {
		r.Baselines[baseline.Name] = baseline.Spec
	}
	return r
}

func (f *folder) Maps() *maps.Kind { return maps.Cases(f.name, f.maps, f.cases == "lines") }

func (f *folder) Start(ctx context.Context, deal *referee.Deal) (referee.Session, *referee.Step, error) {
	if f.program == nil {
		return nil, nil, errors.New("the game's referee has not been built")
	}
	if f.info.Protocol != referee.Gavel && string(deal.Board.Map().JSON()) != "null" {
		return nil, nil, badinput.Errorf("leave out --map: %s", noMaps)
	}
	return f.program.Start(ctx, deal)
}

func (f *folder) Close() {
	if f.program != nil {
		f.program.Close()
	}
}

// within returns the path of something in the game's folder.
func (d *description) within(path string) (string, error) {
	local := filepath.FromSlash(path)
	switch full := filepath.Join(d.info.Dir, local); {
	case !filepath.IsLocal(local):
		return "", fmt.Errorf("%s must be inside the game's folder, which is all that is copied", text.Shell(path))
	case paths.Exists(full):
		return full, nil
	case strings.Contains(path, `\`):
		return "", fmt.Errorf("there is no %s: write a path with / between its folders", text.Shell(path))
	}
	return "", fmt.Errorf("there is no %s in the game's folder", text.Shell(path))
}
