package bot

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"

	"github.com/gavel-judge/gavel/internal/badinput"
	"github.com/gavel-judge/gavel/internal/paths"
	"github.com/gavel-judge/gavel/internal/text"
	"github.com/gavel-judge/gavel/judge/internal/handin"
	"github.com/gavel-judge/gavel/judge/replay"
)

// A Resolver turns what a person names into a bot: a file, a folder, an
// archive, source code, a revision, a command or a name.
type Resolver struct {
	// Dir is where relative paths start from.
	Dir string
	// Game is the name of the game that is to be played.
	Game string
	// AtHome makes the bot the whole folder Dir, with the spec as its Args. It then
	// runs there, sees all of Dir in the sandbox, and is hashed and copied with it.
	// A game's referee is found in this way.
	AtHome bool
	// Baselines gives the specs of the game's own bots by name. They are found
	// in BaselineDir as with AtHome, and take precedence over the bundled bots.
	Baselines   map[string]string
	BaselineDir string
}

// Resolve finds the bot that a BOT argument means, and builds it for games
// under the limits. Its error names the argument.
func (r Resolver) Resolve(ctx context.Context, arg string, limits replay.Limits) (Bot, error) {
	b, err := r.Find(arg)
	if err != nil {
		return Bot{}, badinput.Mark(err)
	}
	if err := b.Build(ctx, limits); err != nil {
		return Bot{}, fmt.Errorf("bot %s: %w", text.Shell(arg), err)
	}
	return b, nil
}

func (r Resolver) findBaseline(name string) (Bot, error) {
	b, err := Resolver{Dir: r.BaselineDir, Game: r.Game}.findAtHome(r.Baselines[name])
	if err != nil {
		return Bot{}, fmt.Errorf("game.toml defines it as %s: %w", text.Shell(r.Baselines[name]), err)
	}
	if b.Name = name; paths.Exists(paths.Within(r.Dir, name)) {
		b.Notice = fmt.Sprintf("%s means the game's baseline: for the file of that name, write ./%[1]s", name)
	}
	return b, nil
}

func (r Resolver) findAtHome(spec string) (Bot, error) {
	home, err := filepath.Abs(r.Dir)
	if err != nil {
		return Bot{}, err
	}
	words := []string{spec}
	if spec == "" || !paths.Exists(paths.Within(home, spec)) {
		if words, err = handin.Split(spec); err != nil {
			return Bot{}, err
		}
	}
	b := Bot{Name: nameOf(words[0]), Kind: Folder, Path: home, Args: words}
	if packed, err := b.read(); err != nil {
		return Bot{}, err
	} else if packed != "" {
		return Bot{}, errors.New("it is an archive: unpack it in the game's folder")
	}
	b.SHA256, err = b.Hash()
	return b, err
}
