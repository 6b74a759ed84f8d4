// Package contest plans and runs many games between entrants, keeps them in a
// folder, and derives the standings from their replays.
package contest

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	json "github.com/goccy/go-json"

	"github.com/gavel-judge/gavel/internal/atomicfile"
	"github.com/gavel-judge/gavel/internal/badinput"
	"github.com/gavel-judge/gavel/internal/text"
	"github.com/gavel-judge/gavel/judge"
	"github.com/gavel-judge/gavel/judge/bot"
	"github.com/gavel-judge/gavel/judge/game/registry"
)

// Format is the version of the contest folders that this package writes.
const Format = 1

const (
	specFile      = "contest.json"
	standingsFile = "standings.json"
	gamesDir      = "games"
	mapsDir       = "maps"
)

// A Spec is all that a contest's plan follows from. It is contest.json.
type Spec struct {
	Format   int            `json:"format"`
	Seed     int64          `json:"seed"`
	Settings judge.Settings `json:"settings"`
	// Games is how many each table plays. Zero means the default.
	Games    int       `json:"games"`
	Entrants []bot.Bot `json:"entrants"`
}

// A Folder is a contest on disk.
type Folder struct {
	Dir  string
	Spec Spec

	dealer *judge.Dealer
}

// Create starts a contest in dir, which must be new or empty.
func Create(dir string, spec Spec) (*Folder, error) {
	spec.Format = Format
	spec.Games = gamesFor(&spec)
	f, err := newFolder(dir, spec)
	if err != nil {
		return nil, badinput.Mark(err)
	}
	if used, _ := os.ReadDir(dir); len(used) > 0 {
		return nil, badinput.Errorf("%s is not empty: choose a new folder", dir)
	}
	if err := errors.Join(os.MkdirAll(filepath.Join(dir, gamesDir), 0o755), f.storeMaps()); err != nil {
		return nil, err
	}
	data, err := json.MarshalIndent(&spec, "", "  ")
	if err != nil {
		return nil, err
	}
	return f, atomicfile.Write(filepath.Join(dir, specFile), append(data, '\n'), 0o644)
}

// Open opens the contest in dir.
func Open(dir string) (*Folder, error) {
	path := filepath.Join(dir, specFile)
	var spec Spec
	data, err := text.ReadFile(path, 64<<20)
	if err == nil {
		err = json.Unmarshal(data, &spec)
	}
	if err == nil {
		err = loadMaps(dir, &spec.Settings)
	}
	if err != nil {
		return nil, badinput.Errorf("%s: %w", path, err)
	}
	f, err := newFolder(dir, spec)
	return f, badinput.Mark(err)
}

func newFolder(dir string, spec Spec) (*Folder, error) {
	if len(spec.Entrants) < seats {
		return nil, fmt.Errorf("a contest needs at least %d entrants", seats)
	}
	dealer, err := judge.NewDealer(spec.Settings, seats)
	return &Folder{Dir: dir, Spec: spec, dealer: dealer}, err
}

// ReplayPath returns where a finished game's replay is.
func (f *Folder) ReplayPath(index int) string {
	return filepath.Join(f.Dir, gamesDir, strconv.Itoa(index)+".jsonl")
}

func (f *Folder) storeMaps() error {
	for _, source := range f.Spec.Settings.Maps {
		if source.Map == nil {
			continue
		}
		if err := os.MkdirAll(filepath.Join(f.Dir, mapsDir), 0o755); err != nil {
			return err
		}
		if err := atomicfile.Write(filepath.Join(f.Dir, mapsDir, source.SHA256+".json"), slices.Concat(source.Map.JSON(), []byte("\n")), 0o644); err != nil {
			return err
		}
	}
	return nil
}

func loadMaps(dir string, s *judge.Settings) error {
	g, err := registry.Find(s.Game)
	for i := 0; i < len(s.Maps) && err == nil; i++ {
		if source := &s.Maps[i]; source.Generator == "" {
			source.Map, err = g.Maps().ReadFile(filepath.Join(dir, mapsDir, source.SHA256+".json"))
		}
	}
	return err
}
