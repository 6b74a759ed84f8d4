// Package contest plans and runs many games between entrants, keeps them in a
// folder, and derives standings and match reports from their replays. The
// folder is the only state: a run may be killed at any moment, and resumed.
package contest

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	json "github.com/goccy/go-json"

	"github.com/gavel-judge/gavel/internal/atomicfile"
	"github.com/gavel-judge/gavel/internal/badinput"
	"github.com/gavel-judge/gavel/internal/paths"
	"github.com/gavel-judge/gavel/internal/strictjson"
	"github.com/gavel-judge/gavel/internal/text"
	"github.com/gavel-judge/gavel/judge"
	"github.com/gavel-judge/gavel/judge/bot"
	"github.com/gavel-judge/gavel/judge/internal/stored"
	"github.com/gavel-judge/gavel/judge/referee"
	"github.com/gavel-judge/gavel/maps"
)

const (
	specFile      = "contest.json"
	standingsFile = "standings.json"
	lockFile      = ".lock"
	gamesDir      = "games"
	mapsDir       = "maps"
	botsDir       = "bots"

	maxSpecBytes = 16 << 20
)

// A Folder is a contest on disk. Its methods are safe for concurrent use, and
// its fields must not be changed.
type Folder struct {
	Dir  string
	Spec Spec

	plan *plan
	// dealer is made when it is first needed: standings draw no map.
	dealer func() (*judge.Dealer, error)
	deals  dealCache
	// specInfo is contest.json as it was read or written.
	specInfo fs.FileInfo
	// moved is by entrant.
	moved map[int]relocation
	// excluded holds the entrants that Excluding left out.
	excluded indexSet
	// playing holds the game's own referee while Run has it open.
	playing atomic.Pointer[referee.Referee]
	// built holds the entrants, ready to be started, once a Run has built them.
	built atomic.Pointer[[]bot.Bot]
	// live holds the results so far while Run runs.
	live atomic.Pointer[tally]
}

func newFolder(dir string, spec Spec) (_ *Folder, err error) {
	if err := spec.complete(); err != nil {
		return nil, err
	}
	f := &Folder{Dir: dir, Spec: spec}
	f.dealer = sync.OnceValues(func() (*judge.Dealer, error) { return judge.NewDealer(f.Spec.Settings, f.Spec.Players) })
	f.plan, err = newPlan(&f.Spec)
	return f, err
}

// Create starts a contest in dir, which must be new or empty. It copies the
// fixed maps, a game that is not built in, and the bots that are binaries, jars or folders, into dir.
func Create(dir string, spec Spec) (*Folder, error) {
	spec.Format, spec.Entrants = spec.format(), slices.Clone(spec.Entrants)
	spec.WeighRepeats = spec.SPRT != nil
	f, err := newFolder(dir, spec)
	if err == nil {
		_, err = f.dealer()
	}
	if err == nil {
		err = cmp.Or(f.Spec.checkTunedFlags(), f.checkUnused())
	}
	if err != nil {
		return nil, badinput.Mark(err)
	}
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return nil, fmt.Errorf("cannot make the folder %s: %w", dir, text.Cause(err))
	}
	unlock, err := f.lock()
	if err != nil {
		return nil, err
	}
	defer unlock()
	// Another process may have held the lock first.
	if err := f.checkUnused(); err != nil {
		return nil, badinput.Mark(err)
	}
	f.clear()
	if err := f.store(); err != nil {
		f.clear()
		if os.Remove(f.path(lockFile)) != nil {
			unlock() // Windows removes nothing that is locked.
			_ = os.Remove(f.path(lockFile))
		}
		return nil, err
	}
	return f, nil
}

func (f *Folder) path(elements ...string) string {
	return filepath.Join(f.Dir, filepath.Join(elements...))
}

// checkUnused accepts an empty folder, or what a Create that was killed left.
func (f *Folder) checkUnused() error {
	entries, err := os.ReadDir(f.Dir)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case err != nil:
		return fmt.Errorf("%s cannot hold a contest: %w", f.Dir, text.Cause(err))
	case paths.Exists(f.path(specFile)):
		return fmt.Errorf("%s holds a contest already: go on with it with --resume %s, or choose a new folder", f.Dir, text.Shell(f.Dir))
	}
	games, _ := os.ReadDir(f.path(gamesDir))
	for _, e := range entries {
		ours := slices.Contains([]string{lockFile, gamesDir, mapsDir, botsDir, gameDir, tablesFile, indexFile}, e.Name()) || strings.HasPrefix(e.Name(), ".gavel-")
		if !ours || len(games) > 0 || !paths.Exists(f.path(lockFile)) {
			return fmt.Errorf("%s is not empty, and holds no contest to --resume: choose a new folder", f.Dir)
		}
	}
	return nil
}

// clear removes what store wrote. What it cannot remove, store trips over.
func (f *Folder) clear() {
	for _, dir := range []string{gamesDir, mapsDir, botsDir, gameDir, tablesFile, indexFile} {
		_ = os.RemoveAll(f.path(dir))
	}
}

// store writes contest.json last, so that a folder that has one is whole.
func (f *Folder) store() (err error) {
	if err := os.Mkdir(f.path(gamesDir), 0o755); err != nil {
		return err
	}
	if err := errors.Join(f.storeGame(), f.storeLeague()); err != nil {
		return err
	}
	stored := f.Spec
	if stored.Entrants, err = f.storeBots(0); err != nil {
		return err
	}
	for _, source := range f.Spec.Settings.Maps {
		if source.Map == nil {
			continue
		}
		if err := os.MkdirAll(f.path(mapsDir), 0o755); err != nil {
			return err
		}
		if err := atomicfile.Write(f.path(mapsDir, source.SHA256+".json"), slices.Concat(source.Map.JSON(), []byte("\n")), 0o644); err != nil {
			return err
		}
	}
	if err := writeJSON(f.path(specFile), &stored); err != nil {
		return err
	}
	f.specInfo, err = os.Stat(f.path(specFile))
	return err
}

func writeJSON[T any](path string, v *T) error {
	data, err := json.MarshalIndentWithOption(v, "", "  ", json.DisableHTMLEscape())
	if err != nil {
		return err
	}
	data = append(data, '\n')
	// Syncing a file can mean waiting for all the replays that were written before it.
	if !isSpecial(path) {
		if old, _ := text.ReadFile(path, maxSpecBytes); bytes.Equal(old, data) {
			return nil
		}
	}
	return atomicfile.Write(path, data, 0o644)
}

// readJSON reads one of the folder's own files. Its errors do not name it.
func readJSON[T any](path string, into *T) error {
	if isSpecial(path) {
		return errors.New("it is not an ordinary file")
	}
	data, err := text.ReadFile(path, maxSpecBytes)
	if err != nil {
		return err
	}
	root, err := strictjson.Parse(data)
	if err != nil {
		return err
	}
	if format, ok := root.Get("format").Int(); !ok || format < 1 {
		return errors.New(`it has no valid "format"`)
	} else if format > laterFormat {
		return fmt.Errorf("it has format %d, and this gavel reads up to format %d: install a newer gavel", format, laterFormat)
	}
	if err := strictjson.CheckKeys[T](root); err != nil {
		return err
	}
	if err := json.Unmarshal(root, into); err != nil {
		return fmt.Errorf("a field has the wrong type: %w", err)
	}
	return nil
}

// Open opens the contest in dir. It needs none of the bots, and runs nothing.
func Open(dir string) (*Folder, error) {
	path := filepath.Join(dir, specFile)
	opened, _ := os.Stat(path) // Reading it says what is wrong.
	var spec Spec
	err := readJSON(path, &spec)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, badinput.Errorf("%s holds no contest: there is no %s", dir, path)
	}
	var f *Folder
	if err == nil {
		f, err = newFolder(dir, spec)
	}
	if err == nil {
		err = errors.Join(f.loadSettings(), f.locateBots())
	}
	if err != nil {
		return nil, badinput.Errorf("%s: %w", path, err)
	}
	f.specInfo = opened
	if err := f.loadLeague(); err != nil && f.specChanged() {
		return Open(dir) // A table may hold an entrant who has come just now.
	} else if err != nil {
		return nil, badinput.Mark(err)
	}
	return f, nil
}

func (f *Folder) loadSettings() error {
	s := &f.Spec.Settings
	if s.Game == "" {
		return errors.New(`its "settings" name no game`)
	}
	if judge.CheckClock(s.Limits) != nil {
		return errors.New(`its "turn_ms" and "setup_ms" must be at least 1, and no time in its "limits" out of range`)
	}
	for i := range s.Variants {
		// They go on the wire, where a message is one line.
		var err error
		if s.Variants[i].Rules, err = compact(s.Variants[i].Rules); err != nil {
			return fmt.Errorf("variant %d has no valid rules", i+1)
		}
	}
	return stored.LoadMaps(s, func(at int) ([]byte, error) {
		path := f.path(mapsDir, s.Maps[at].SHA256+".json")
		if isSpecial(path) {
			return nil, fmt.Errorf("%s is not an ordinary file", path)
		}
		data, err := text.ReadFile(path, maps.MaxFileBytes)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
		return data, nil
	})
}

// isSpecial reports whether path is such as a pipe, whose reader could wait for ever.
func isSpecial(path string) bool {
	info, err := os.Stat(path)
	return err == nil && !info.Mode().IsRegular()
}
