package cluster

import (
	"archive/tar"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	json "github.com/goccy/go-json"

	"github.com/gavel-judge/gavel/internal/badinput"
	"github.com/gavel-judge/gavel/internal/paths"
	"github.com/gavel-judge/gavel/internal/text"
	"github.com/gavel-judge/gavel/judge/bot"
	"github.com/gavel-judge/gavel/judge/contest"
)

// The limits on what is shipped.
const (
	maxBotBytes = 512 << 20
	maxBotFiles = 100_000
	// A file takes up to three blocks of tar beside its content.
	maxArchiveBytes  = maxBotBytes + maxBotFiles*4*512
	maxManifestBytes = 64 << 20
)

// CheckBots says which of the bots cannot be sent to a worker, and why.
func CheckBots(bots []bot.Bot) error {
	var problems []error
	for _, b := range bots {
		if err := checkShippable(&b); err != nil {
			problems = append(problems, badinput.Errorf("bot %s cannot be sent to a worker: %w", text.Shell(b.Name), err))
		}
	}
	return errors.Join(problems...)
}

// gameFolder returns a contest's game as a bot, which is how files are sent. It
// returns nil for a game that is part of gavel.
func gameFolder(f *contest.Folder) *bot.Bot {
	if f.GameDir() == "" {
		return nil
	}
	return &bot.Bot{Name: f.Spec.Settings.Game, Kind: bot.Folder, Path: f.GameDir(), SHA256: f.Spec.Settings.Info.SHA256}
}

// checkGame says why a contest's game cannot be sent to a worker.
func checkGame(f *contest.Folder) error {
	if folder := gameFolder(f); folder != nil {
		if err := checkShippable(folder); err != nil {
			return badinput.Errorf("the game %s cannot be sent to a worker: %w", folder.Name, err)
		}
	}
	return nil
}

func checkShippable(b *bot.Bot) error {
	switch b.Kind {
	case bot.Bundled:
		return nil
	case bot.Command:
		return errors.New(`it is a command, which may need any file on this machine; give a file, or a folder with a script called "bot" that runs the command`)
	}
	if size, err := b.Size(); err != nil {
		return err
	} else if size > maxBotBytes {
		return fmt.Errorf("it is larger than the limit of %d MiB", maxBotBytes>>20)
	}
	if b.Dialect == bot.Course {
		return nil // Only its sources are sent.
	}
	root, err := filepath.EvalSymlinks(b.Path)
	if err != nil {
		return err
	}
	files := 0
	return filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		switch files++; {
		case err != nil:
			return err
		case path != root && entry.IsDir() && paths.IsLeftOut(entry.Name()):
			return filepath.SkipDir
		case files > maxBotFiles:
			return fmt.Errorf("it has more than the limit of %s", text.Count(maxBotFiles, "file"))
		case entry.Type()&fs.ModeSymlink != 0:
			return checkLink(path, strings.TrimPrefix(path, root+string(filepath.Separator)))
		}
		return nil
	})
}

// checkLink refuses a link that would dangle on a worker, where the bot would
// be blamed for it. A virtual environment's link to the system's Python is fine.
func checkLink(path, name string) error {
	target, err := os.Readlink(path)
	switch {
	case err != nil:
		return err
	case strings.HasPrefix(target, "/usr/"), strings.HasPrefix(target, "/bin/"), strings.HasPrefix(target, "/lib/"):
		return nil
	case filepath.IsAbs(target) || !filepath.IsLocal(filepath.Join(filepath.Dir(name), target)):
		return fmt.Errorf("its %s is a link to %s, outside the folder; put a copy in its place", name, target)
	}
	return nil
}

// ship stores a contest's maps, game and bots, and then the manifest that lists them.
func (q *queue) ship(ctx context.Context, f *contest.Folder) (blob, error) {
	spec := &f.Spec
	m := manifest{Settings: spec.Settings, Maps: make([]blob, len(spec.Settings.Maps))}
	for i, source := range spec.Settings.Maps {
		if source.Map == nil {
			continue
		}
		var err error
		if m.Maps[i], err = q.put(ctx, q.store, bytes.NewReader(source.Map.JSON())); err != nil {
			return blob{}, fmt.Errorf("cannot send the map %s to the NATS server: %w", source.Name, err)
		}
	}
	if folder := gameFolder(f); folder != nil {
		s, err := q.shipBot(ctx, *folder)
		if err != nil {
			return blob{}, fmt.Errorf("cannot send the game %s to the NATS server: %w", spec.Settings.Game, err)
		}
		m.Game = &s
	}
	for _, b := range spec.Entrants {
		s, err := q.shipBot(ctx, b)
		if err != nil {
			return blob{}, fmt.Errorf("cannot send the bot %s to the NATS server: %w", text.Shell(b.Name), err)
		}
		m.Entrants = append(m.Entrants, s)
	}
	data, err := json.Marshal(&m)
	if err != nil {
		return blob{}, err
	}
	return q.put(ctx, q.store, bytes.NewReader(data))
}

func (q *queue) shipBot(ctx context.Context, b bot.Bot) (shippedBot, error) {
	if b.Kind == bot.Bundled {
		return shippedBot{Bot: b}, nil
	}
	work, err := newScratch()
	if err != nil {
		return shippedBot{}, err
	}
	defer work.remove()
	// The copy has just the files that the hash covers, and is known to match it.
	files := filepath.Join(work.dir, "files")
	if b, err = b.CopyTo(files); err != nil {
		return shippedBot{}, err
	}
	archive, err := os.Create(filepath.Join(work.dir, "files.tar"))
	if err != nil {
		return shippedBot{}, err
	}
	defer archive.Close()
	if err := pack(archive, files); err != nil {
		return shippedBot{}, err
	}
	if _, err := archive.Seek(0, io.SeekStart); err != nil {
		return shippedBot{}, err
	}
	bits := runBits(b.Path)
	// The folder that it runs in here is not on the worker.
	b.Path, b.Dir = filepath.Base(b.Path), ""
	stored, err := q.put(ctx, q.store, archive)
	return shippedBot{b, stored, bits}, err
}

// runBits returns a hash of which files in a folder have the run bit.
func runBits(dir string) string {
	var names []byte
	_ = fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err // It is a file and no folder, since it has just been packed.
		}
		if info, err := entry.Info(); err == nil && info.Mode().IsRegular() && info.Mode()&0o100 != 0 {
			names = fmt.Appendf(names, "%q", name)
		}
		return nil
	})
	return hashOf(names)
}

func pack(out io.Writer, dir string) error {
	archive := tar.NewWriter(out)
	return errors.Join(archive.AddFS(os.DirFS(dir)), archive.Close())
}

// unpack writes an archive's files into dir, and nothing outside it, whatever
// their names and links say.
func unpack(in io.Reader, dir string) error {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	archive := tar.NewReader(in)
	for files, left := 0, int64(maxBotBytes); ; files++ {
		header, err := archive.Next()
		switch {
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return err
		case files > maxBotFiles || header.Size > left:
			return fmt.Errorf("it is past the limit of %d MiB or %s", maxBotBytes>>20, text.Count(maxBotFiles, "file"))
		}
		left -= max(0, header.Size)
		if err := unpackEntry(root, header, archive); err != nil {
			return err
		}
	}
}

func unpackEntry(root *os.Root, header *tar.Header, content io.Reader) error {
	name := strings.TrimSuffix(header.Name, "/")
	switch header.Typeflag {
	case tar.TypeDir:
		return root.Mkdir(name, 0o755)
	case tar.TypeSymlink:
		return root.Symlink(header.Linkname, name)
	case tar.TypeReg:
		mode := fs.FileMode(0o644)
		if header.Mode&0o100 != 0 {
			mode = 0o755
		}
		file, err := root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
		if err != nil {
			return err
		}
		_, err = io.Copy(file, content)
		return errors.Join(err, file.Close())
	}
	return fmt.Errorf("%q is not a file, a folder or a link", name)
}
