package bot

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"strings"

	"github.com/gavel-judge/gavel/internal/atomicfile"
	"github.com/gavel-judge/gavel/internal/text"
	"github.com/gavel-judge/gavel/judge/internal/archive"
	"github.com/gavel-judge/gavel/judge/internal/handin"
)

// gitPrefix starts the spec of a revision: git:REV or git:REV:PATH.
const gitPrefix = "git:"

// fromGit returns the bot that dir, or a path from there, was at a revision. It
// reads the repository alone, and not the work tree.
func fromGit(spec, dialect, dir, game string) (Bot, error) {
	revision, file, _ := strings.Cut(strings.TrimPrefix(spec, gitPrefix), ":")
	if file = filepath.ToSlash(file); revision == "" {
		return Bot{}, errors.New("git: needs a revision after it, as in git:HEAD or git:HEAD~1:bot.py")
	}
	if _, err := handin.Tool("git", "a revision"); err != nil {
		return Bot{}, err
	}
	prefix, err := git(dir, "rev-parse", "--show-prefix")
	if err != nil {
		return Bot{}, fmt.Errorf("git finds no repository around this folder: %w", err)
	}
	commit, err := git(dir, "rev-parse", "--verify", "--quiet", "--end-of-options", revision+"^{commit}")
	if err != nil {
		return Bot{}, fmt.Errorf("the repository has no commit %s: git log --oneline lists them", text.Shell(revision))
	}
	// A path that is not found from here is taken from the top, as git itself takes it.
	for _, name := range []string{path.Join(prefix, file), path.Clean(cmp.Or(file, prefix))} {
		kind, err := git(dir, "cat-file", "-t", objectAt(commit, name))
		if err != nil || !filepath.IsLocal(name) {
			continue
		}
		b, err := checkOut(dir, commit, name, kind == "tree", dialect)
		if err != nil {
			return Bot{}, err
		}
		b.Name, b.Commit = tidyName(strings.TrimPrefix(spec, gitPrefix)), commit
		b.Notice = cmp.Or(b.Notice, fmt.Sprintf("%s is commit %.12s", text.Shell(spec), commit))
		return b, b.CheckGame(game)
	}
	return Bot{}, fmt.Errorf("commit %.12s has no %s", commit, text.Shell(path.Join(prefix, file)))
}

// objectAt names a file or folder in a commit, by its path from the top.
func objectAt(commit, name string) string {
	if name == "" || name == "." {
		return commit + "^{tree}"
	}
	return commit + ":" + name
}

// checkOut unpacks a folder of a commit into the cache, and reads the bot there.
// A file comes with its folder, since it may need its neighbours.
func checkOut(dir, commit, name string, isFolder bool, dialect string) (Bot, error) {
	folder := name
	if !isFolder {
		folder = path.Dir(name)
	}
	top, err := git(dir, "rev-parse", "--show-toplevel")
	if err != nil {
		return Bot{}, err
	}
	tree, err := git(dir, "rev-parse", objectAt(commit, folder))
	if err != nil {
		return Bot{}, err
	}
	unpacked, err := unpackOnce("git-"+tree, text.Slug(filepath.Base(filepath.Join(top, folder))), func() (*os.File, error) { return gitArchive(top, tree) })
	if err != nil {
		return Bot{}, err
	}
	if !isFolder && !isFile(unpacked) {
		unpacked = filepath.Join(unpacked, path.Base(name))
	}
	b, err := fromPath(unpacked, dialect)
	// A script stays where its neighbours are.
	b.Stored = b.Stored || isFolder
	return b, err
}

// gitArchive returns a tree as a tar, in a file that has no name.
func gitArchive(top, tree string) (*os.File, error) {
	file, err := atomicfile.Unnamed("")
	if err != nil {
		return nil, err
	}
	// Git for Windows would change the line endings, and so the hash.
	command := exec.Command("git", "-c", "core.autocrlf=false", "-c", "core.eol=lf", "archive", "--format=tar", tree)
	command.Dir = top
	out, err := command.StdoutPipe()
	if err == nil {
		err = command.Start()
	}
	if err != nil {
		return nil, errors.Join(err, file.Close())
	}
	// That is enough for unpacking to find that the limit is passed.
	const most = 2 * archive.MaxBytes
	size, err := io.Copy(file, io.LimitReader(out, most))
	_ = out.Close() // Git ends when it cannot write.
	if failed := command.Wait(); err != nil || failed != nil && size < most {
		return nil, errors.Join(fmt.Errorf("git archive failed: %w", cmp.Or(err, failed)), file.Close())
	}
	return file, nil
}

// git returns the one line that a git command prints.
func git(dir string, args ...string) (string, error) {
	command := exec.Command("git", args...)
	var complaint bytes.Buffer
	command.Dir, command.Stderr = dir, &complaint
	out, err := command.Output()
	if first, _, _ := strings.Cut(complaint.String(), "\n"); err != nil && first != "" {
		err = errors.New(text.Line(first))
	}
	return strings.TrimSuffix(string(out), "\n"), err
}
