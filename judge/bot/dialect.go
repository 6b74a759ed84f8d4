package bot

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/gavel-judge/gavel/internal/paths"
	"github.com/gavel-judge/gavel/judge/internal/build"
	"github.com/gavel-judge/gavel/judge/internal/course"
	"github.com/gavel-judge/gavel/judge/internal/handin"
	"github.com/gavel-judge/gavel/judge/internal/link"
)

// The dialects other than the line protocol. Each is also the prefix of a spec.
const (
	// Course is a Java class for the Voronoi course.
	Course = "course"
	// ICFP is the offline protocol of the 2017 Lambda Punter contest.
	ICFP = "icfp"
)

// Open returns the bot in a file or folder, which speaks the dialect, if it can
// play the game. With no dialect, it is a course class if it looks like one.
func Open(path, dialect, game string) (Bot, error) {
	if err := (&Bot{Dialect: dialect}).CheckGame(game); err != nil {
		return Bot{}, err
	}
	b, err := fromPath(path, dialect)
	if err != nil {
		return Bot{}, err
	}
	return b, b.CheckGame(game)
}

// CheckGame reports why the bot's dialect cannot play a game.
func (b *Bot) CheckGame(game string) error {
	switch {
	case b.Dialect == Course && game != course.Game:
		return fmt.Errorf("a course class plays only %s, and this game is %s: add --game %[1]s", course.Game, game)
	case b.Dialect == ICFP && game != link.OfflineGame:
		return fmt.Errorf("a 2017 entry plays only %s, and this game is %s: add --game %[1]s", link.OfflineGame, game)
	case b.Dialect != "" && b.Dialect != Course && b.Dialect != ICFP:
		return fmt.Errorf("there is no dialect called %q: choose %s or %s", b.Dialect, Course, ICFP)
	}
	return nil
}

// IsHelper reports whether a file in a folder of submissions only serves another:
// it is a header, source without a program of its own, or a class file with its
// source beside it.
func IsHelper(path string) bool {
	if !isFile(path) || !course.IsJava(path) {
		return isFile(path) && handin.IsHelper(path)
	}
	return course.HasSource(path) || course.IsHelper(path) && (!handin.IsSource(path) || handin.IsHelper(path))
}

// cutDialect splits a spec's prefix from the rest.
func cutDialect(spec string) (dialect, rest string) {
	if dialect, rest, found := strings.Cut(spec, ":"); found && (dialect == Course || dialect == ICFP) {
		return dialect, rest
	}
	return "", spec
}

// becomeCourse makes a file or folder bot a course class.
func (b *Bot) becomeCourse() error {
	b.Dialect = Course
	if b.Kind == Folder && len(b.Args) == 0 {
		name, err := course.Find(b.Path)
		if err != nil {
			return err
		}
		b.Args = []string{name}
	}
	if _, err := b.player(); err != nil {
		return err
	}
	_, err := build.FindJava()
	return err
}

func (b *Bot) player() (*course.Player, error) {
	if b.Kind == File && !isFile(b.Path) && paths.Exists(b.Path) {
		return nil, errors.New("it is not an ordinary file")
	}
	return course.Open(b.Path, b.Args)
}

// copyCourse copies a lone class as a file, and one with helpers as a folder.
func (b *Bot) copyCourse(copied *Bot) error {
	player, err := b.player()
	if err != nil {
		return err
	}
	own := player.Files[0]
	if b.Kind == File && len(player.Files) == 1 {
		return createFile(copied.Path, bytes.NewReader(own.Data), 0o644)
	}
	if b.Kind == File {
		copied.Path = strings.TrimSuffix(copied.Path, filepath.Ext(copied.Path))
	}
	copied.Kind, copied.Args = Folder, []string{own.Name}
	if err := os.Mkdir(copied.Path, 0o755); err != nil {
		return err
	}
	for _, f := range player.Files {
		if err := createFile(filepath.Join(copied.Path, f.Name), bytes.NewReader(f.Data), 0o644); err != nil {
			return err
		}
	}
	return nil
}
