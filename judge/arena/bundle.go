package arena

import (
	"errors"
	"io"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/gavel-judge/gavel/internal/atomicfile"
	"github.com/gavel-judge/gavel/internal/badinput"
	"github.com/gavel-judge/gavel/internal/programs"
	"github.com/gavel-judge/gavel/internal/text"
	"github.com/gavel-judge/gavel/judge/bot"
	"github.com/gavel-judge/gavel/judge/internal/archive"
	"github.com/gavel-judge/gavel/judge/internal/handin"
)

// bundle returns the one file that carries a bot, and the query that goes with
// it. It does not ask whether the bot runs here: the arena may be another system.
func bundle(spec, scratch string) (*os.File, url.Values, error) {
	path, query := spec, url.Values{}
	if dialect, rest, found := strings.Cut(spec, ":"); found && (dialect == bot.ICFP || dialect == bot.Course) {
		if _, err := os.Lstat(spec); err != nil {
			path = rest
			query.Set("dialect", dialect)
		}
	}
	path, err := gather(programs.Named(path), scratch)
	if err != nil {
		return nil, nil, err
	}
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, nil, badinput.Errorf("no such file or folder: an arena takes a file or a folder, not a command or a bundled bot")
	case err != nil:
		return nil, nil, badinput.Mark(text.Cause(err))
	case info.IsDir():
		query.Set("filename", filepath.Base(path)+".zip")
		file, err := zipFolder(path, scratch)
		return file, query, err
	case !info.Mode().IsRegular() || info.Size() == 0:
		return nil, nil, badinput.Errorf("it is empty, or is not an ordinary file")
	case handin.IsForWindows(path):
		return nil, nil, badinput.Errorf("it is a Windows program, and an arena runs on Linux: submit its source file or its folder, and the arena builds it")
	case info.Size() > archive.MaxBytes:
		return nil, nil, badinput.Errorf("it is larger than the limit of %d MiB", archive.MaxBytes>>20)
	}
	query.Set("filename", filepath.Base(path))
	file, err := os.Open(path)
	return file, query, badinput.Mark(text.Cause(err))
}

// gather returns an absolute path that holds the whole bot: a course class
// or a source file needs the helpers that lie beside it.
func gather(path, scratch string) (string, error) {
	if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() && info.Size() <= archive.MaxBytes && !archive.IsFile(path) {
		if b, err := bot.FromPath(path); err == nil && (b.Dialect == bot.Course || handin.IsSource(path)) {
			copied, err := b.CopyTo(filepath.Join(scratch, "course"))
			return copied.Path, err
		}
	}
	return filepath.Abs(path)
}

func zipFolder(dir, scratch string) (*os.File, error) {
	file, err := atomicfile.Unnamed(scratch)
	if err != nil {
		return nil, err
	}
	// Without a name it cannot be zipped into itself, should dir hold scratch.
	if err = archive.Zip(file, dir); err == nil {
		_, err = file.Seek(0, io.SeekStart)
	}
	if err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return file, nil
}
