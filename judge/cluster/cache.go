package cluster

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/gavel-judge/gavel/internal/atomicfile"
	"github.com/gavel-judge/gavel/internal/text"
	"github.com/gavel-judge/gavel/judge/bot"
	"github.com/gavel-judge/gavel/judge/internal/stored"
	"github.com/gavel-judge/gavel/maps"
)

const (
	// keepFor is how long a cache holds what no contest has asked for.
	keepFor = 90 * 24 * time.Hour
	// keepPartFor is how long it holds a download that was never finished.
	keepPartFor = 24 * time.Hour
)

// A cache is a folder of bots and maps, by hash. Workers may share one. An entry
// is hashed each time a run needs it, and fetched again if it has changed.
type cache struct{ dir string }

func openCache(dir string) (c cache, err error) {
	if dir == "" {
		dir, err = userDir("worker")
	} else if dir, err = filepath.Abs(dir); err == nil {
		err = os.MkdirAll(dir, 0o700)
	}
	if err != nil {
		return c, fmt.Errorf("cannot make a folder for bots and maps: %w; choose one with --cache", err)
	}
	entries, err := os.ReadDir(dir)
	for _, entry := range entries {
		// The folder may be one that holds the user's own files too.
		sum, kind, _ := strings.Cut(entry.Name(), ".gavel-")
		keep := keepFor
		if strings.HasPrefix(kind, "part-") {
			keep = keepPartFor
		}
		if info, err := entry.Info(); err == nil && stored.IsHash(sum) && kind != "" && time.Since(info.ModTime()) > keep {
			os.RemoveAll(filepath.Join(dir, entry.Name()))
		}
	}
	return cache{dir}, err
}

func hashOf(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:])
}

// entry returns an entry's path, and marks it as used.
func (c cache) entry(sum, kind string) (string, error) {
	if !stored.IsHash(sum) {
		return "", fmt.Errorf("%w: it has no valid hash", errDamaged)
	}
	path := filepath.Join(c.dir, sum+".gavel-"+kind)
	_ = os.Chtimes(path, time.Time{}, time.Now()) // It may not be there yet.
	return path, nil
}

func (c cache) fetchMap(ctx context.Context, store jetstream.ObjectStore, b blob) ([]byte, error) {
	path, err := c.entry(b.SHA256, "map")
	if err != nil {
		return nil, err
	}
	if data, err := os.ReadFile(path); err == nil && hashOf(data) == b.SHA256 {
		return data, nil
	}
	// A map is longer than its file when defaults are spelled out.
	data, err := getBytes(ctx, store, b, 2*maps.MaxFileBytes)
	if err != nil {
		return nil, err
	}
	if err := os.MkdirAll(c.dir, 0o700); err != nil {
		return nil, err
	}
	return data, atomicfile.Write(path, data, 0o644)
}

// fetchBot returns the bot as it is on this machine.
func (c cache) fetchBot(ctx context.Context, store jetstream.ObjectStore, s shippedBot) (bot.Bot, error) {
	b, name := s.Bot, s.Bot.Path
	switch {
	case b.Kind == bot.Bundled:
		return b, nil
	case b.Kind != bot.File && b.Kind != bot.Folder:
		return b, fmt.Errorf("%w: a worker runs no bot of the kind %q", errDamaged, b.Kind)
	case name == "." || !filepath.IsLocal(name) || filepath.Base(name) != name:
		return b, fmt.Errorf("%w: %q is not a file's name", errDamaged, name)
	}
	// A file's name and a folder's run bits are not in the hash, and can decide how it is run.
	dir, err := c.entry(b.SHA256, "bot-"+hashOf([]byte(name + s.RunBits))[:8])
	if err != nil {
		return b, err
	}
	if b.Path = filepath.Join(dir, name); intact(b) {
		return b, nil
	}
	if err := os.MkdirAll(c.dir, 0o700); err != nil { // It may have been cleared away.
		return b, err
	}
	fresh, err := os.MkdirTemp(c.dir, b.SHA256+".gavel-part-")
	if err != nil {
		return b, err
	}
	defer os.RemoveAll(fresh)
	if err := c.download(ctx, store, s.Archive, fresh); err != nil {
		return b, err
	}
	fetched := b
	if fetched.Path = filepath.Join(fresh, name); !intact(fetched) {
		return b, fmt.Errorf("%w: its hash differs", errDamaged)
	}
	if err := os.Chmod(fresh, 0o755); err != nil {
		return b, err
	}
	// What is in the way is damaged, or another worker has just put it there.
	if atomicfile.Rename(fresh, dir) == nil || intact(b) {
		return b, nil
	}
	return b, errors.Join(os.RemoveAll(dir), atomicfile.Rename(fresh, dir))
}

// A lease is a cached bot that a game is using. Its file is held open, so that a
// new file cannot reuse its identity and pass os.SameFile.
type lease struct {
	bot  *bot.Bot
	file *os.File
}

// lease fetches a bot again if it has gone since the worker joined.
func (c cache) lease(ctx context.Context, store jetstream.ObjectStore, b *cachedBot) (lease, error) {
	file, err := os.Open(b.local.Path)
	if err != nil {
		if _, err = c.fetchBot(ctx, store, b.sent); err == nil {
			file, err = os.Open(b.local.Path)
		}
	}
	return lease{&b.local, file}, err
}

// check fails if the bot was removed from the cache during its game, which would
// look like the bot's own crash. It does not compare hashes, as an unconfined bot
// may write in its folder.
func (l lease) check() error {
	held, heldErr := l.file.Stat()
	if now, err := os.Stat(l.bot.Path); err != nil || heldErr != nil || !os.SameFile(held, now) {
		return fmt.Errorf("%s was removed from the worker's cache during the game", text.Shell(l.bot.Name))
	}
	return nil
}

// download unpacks an archive only once its hash is known to be right.
func (c cache) download(ctx context.Context, store jetstream.ObjectStore, b blob, dir string) error {
	archive, err := atomicfile.Unnamed(c.dir)
	if err != nil {
		return err
	}
	defer archive.Close()
	if err := get(ctx, store, b, maxArchiveBytes, archive); err != nil {
		return err
	}
	if _, err := archive.Seek(0, io.SeekStart); err != nil {
		return err
	}
	if err := unpack(archive, dir); err != nil {
		return fmt.Errorf("cannot unpack it: %w", err)
	}
	return nil
}

func intact(b bot.Bot) bool {
	// A link here would give the bot, sandbox and all, whatever it points to.
	info, err := os.Lstat(b.Path)
	if err != nil || info.IsDir() != (b.Kind == bot.Folder) || info.Mode()&os.ModeSymlink != 0 {
		return false
	}
	sum, err := b.Hash()
	return err == nil && sum == b.SHA256
}
