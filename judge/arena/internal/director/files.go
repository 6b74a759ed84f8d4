package director

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"syscall"

	"github.com/gavel-judge/gavel/internal/badinput"
	"github.com/gavel-judge/gavel/internal/text"
	"github.com/gavel-judge/gavel/judge/arena/internal/store"
	"github.com/gavel-judge/gavel/judge/bot"
	"github.com/gavel-judge/gavel/judge/internal/archive"
	"github.com/gavel-judge/gavel/judge/internal/handin"
	"github.com/gavel-judge/gavel/judge/replay"
)

// submissionFiles holds submissions unpacked and ready to start. It is only a cache:
// the uploads are the record.
type submissionFiles struct {
	store  *store.Store
	game   string
	limits replay.Limits

	mu   sync.Mutex
	bots map[int64]*unpackedSubmission
}

type unpackedSubmission struct {
	users int // guarded by submissionFiles.mu

	mu  sync.Mutex
	dir string // "" until it has been unpacked
	bot bot.Bot
}

// take returns a submission as a built bot, whose files stay until release. An error
// that is bad input is the submission's fault.
func (s *submissionFiles) take(ctx context.Context, sub store.Submission) (b bot.Bot, release func(), err error) {
	s.mu.Lock()
	item := s.bots[sub.ID]
	if item == nil {
		item = &unpackedSubmission{}
		s.bots[sub.ID] = item
	}
	item.users++
	s.mu.Unlock()
	release = func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		item.users--
	}
	item.mu.Lock()
	defer item.mu.Unlock()
	if item.dir == "" {
		item.dir, item.bot, err = s.prepare(sub)
	}
	if err == nil {
		err = item.bot.Build(ctx, s.limits)
	}
	if err != nil {
		release()
		return bot.Bot{}, nil, err
	}
	return item.bot, release, nil
}

func (s *submissionFiles) prepare(sub store.Submission) (string, bot.Bot, error) {
	dir, err := os.MkdirTemp(s.store.Scratch(), fmt.Sprintf("bot-%d-", sub.ID))
	if err != nil {
		return "", bot.Bot{}, err
	}
	var b bot.Bot
	path, err := s.unpack(sub, dir)
	if err == nil {
		b, err = bot.Open(path, sub.Dialect, s.game)
		if err != nil && !errors.As(err, new(syscall.Errno)) && !errors.As(err, new(*handin.Error)) {
			if info, missing := os.Stat(path); missing == nil && !info.IsDir() && filepath.Dir(path) != dir {
				err = fmt.Errorf("it holds only %s, and %w", text.Line(filepath.Base(path)), err)
			}
			err = badinput.Errorf("%s", strings.ReplaceAll(err.Error(), dir+"/", ""))
		}
	}
	if err != nil {
		_ = os.RemoveAll(dir) // The next start empties the scratch folder anyway.
		return "", b, err
	}
	b.Name = sub.Entrant
	return dir, b, nil
}

func (s *submissionFiles) unpack(sub store.Submission, dir string) (string, error) {
	in, err := os.Open(s.store.FilePath(sub.ID))
	if err != nil {
		return "", err
	}
	defer in.Close()
	if info, err := in.Stat(); err != nil || info.Size() != sub.Size {
		return "", errors.Join(err, fmt.Errorf("%s is not the size that was uploaded: restore it from a backup", in.Name()))
	}
	if archive.Is(sub.Filename, in, sub.Size) {
		opened, err := archive.Open(in, sub.Size)
		if err != nil {
			return "", err
		}
		dir = filepath.Join(dir, "bot")
		if err := os.Mkdir(dir, 0o755); err != nil {
			return "", err
		}
		return opened.Unpack(dir)
	}
	out, err := os.OpenFile(filepath.Join(dir, sub.Filename), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o755)
	if err != nil {
		return "", err
	}
	_, err = io.Copy(out, in)
	return out.Name(), errors.Join(err, out.Chmod(0o755), out.Close())
}

// sweep removes the bots that nobody uses, except those to keep.
func (s *submissionFiles) sweep(keep map[int64]bool) (err error) {
	var dirs []string
	s.mu.Lock()
	for id, item := range s.bots {
		if item.users == 0 && !keep[id] {
			dirs = append(dirs, item.dir)
			delete(s.bots, id)
		}
	}
	s.mu.Unlock()
	for _, dir := range dirs {
		err = errors.Join(err, os.RemoveAll(dir))
	}
	return err
}
