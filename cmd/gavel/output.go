package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	json "github.com/goccy/go-json"
	"github.com/urfave/cli/v2"
	"golang.org/x/term"

	"github.com/gavel-judge/gavel/internal/badinput"
	"github.com/gavel-judge/gavel/internal/paths"
	"github.com/gavel-judge/gavel/internal/text"
)

// outDir holds the results of commands that were given no --out.
const outDir = "gavel-out"

// stdout takes results. If a write to it fails, so does the command.
var stdout = &checkedWriter{file: os.Stdout, name: "stdout"}

// A checkedWriter remembers its first failure, for writers that do not look.
type checkedWriter struct {
	file *os.File
	name string
	err  error
}

func (w *checkedWriter) Write(p []byte) (int, error) {
	n, err := w.file.Write(p)
	if w.err == nil && err != nil {
		w.err = fmt.Errorf("cannot write to %s: %w", w.name, text.Cause(err))
	}
	return n, err
}

func (w *checkedWriter) failure() error { return w.err }

// printf prints a result. The caller makes users' text safe.
func printf(format string, args ...any) { _, _ = fmt.Fprintf(stdout, format, args...) }

// progressf prints a line on stderr, made safe for a terminal.
func progressf(format string, args ...any) {
	if takesEscapes(os.Stderr) {
		fmt.Fprint(os.Stderr, "\x1b[K") // A progress bar may be on the line.
	}
	fmt.Fprintln(os.Stderr, text.Lines(fmt.Sprintf(format, args...)))
}

// notice prints a warning or an error on stderr.
func notice(format string, args ...any) { progressf("gavel: "+format, args...) }

func jsonFlag() cli.Flag {
	return &cli.BoolFlag{Name: "json", Usage: "print the result as one JSON object", DisableDefaultText: true}
}

func printJSON[T any](v T) error {
	data, err := json.MarshalWithOption(v, json.DisableHTMLEscape())
	if err == nil {
		printf("%s\n", data)
	}
	return err
}

func isTerminal(f *os.File) bool { return term.IsTerminal(int(f.Fd())) }

func takesEscapes(f *os.File) bool { return isTerminal(f) && os.Getenv("TERM") != "dumb" }

// newOutput calls create with new names under outDir, until one does not fail
// with fs.ErrExist. It returns that name.
func newOutput(kind, extension string, create func(path string) error) (string, error) {
	if err := os.MkdirAll(outDir, 0o755); err != nil {
		return "", fmt.Errorf("cannot make the folder %s: %w; choose another place with --out", outDir, text.Cause(err))
	}
	stem := filepath.Join(outDir, kind+"-"+time.Now().Format("20060102-150405"))
	path := stem + extension
	for n := 2; ; n++ {
		if err := create(path); !errors.Is(err, fs.ErrExist) {
			return path, err
		}
		path = fmt.Sprintf("%s-%d%s", stem, n, extension)
	}
}

// createOutput creates a new replay file under outDir.
func createOutput(kind string) (f *os.File, err error) {
	_, err = newOutput(kind, ".jsonl", func(path string) error {
		f, err = os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
		return err
	})
	return f, err
}

// createNew creates a file that the user named, and never replaces one.
func createNew(path string) (*os.File, error) {
	if path == "" || path == "-" || strings.HasSuffix(filepath.ToSlash(path), "/") {
		return nil, badinput.Errorf("cannot write to %s: give a file's name", text.Shell(path))
	}
	if info, err := os.Stat(path); err == nil && info.Mode()&(fs.ModeDevice|fs.ModeNamedPipe) != 0 {
		return os.OpenFile(path, os.O_WRONLY, 0)
	}
	if err := paths.CheckName(filepath.Base(path)); err != nil {
		return nil, badinput.Errorf("cannot write to %s: %w", text.Shell(path), err)
	}
	_ = os.MkdirAll(filepath.Dir(path), 0o755) // If it fails, so does the next line.
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
	switch {
	case errors.Is(err, fs.ErrExist):
		return nil, badinput.Errorf("%s exists already, and gavel overwrites nothing: choose another name", path)
	case err != nil:
		return nil, fmt.Errorf("cannot create %s: %w", text.Shell(path), text.Cause(err))
	}
	return f, nil
}

// writeNew writes a file as createNew makes it, or leaves none.
func writeNew(path string, data []byte) error {
	f, err := createNew(path)
	if err != nil {
		return err
	}
	_, err = f.Write(data)
	if err = errors.Join(err, f.Close()); err != nil {
		discard(path)
	}
	return err
}

// discard removes a file that createNew made, and never a device or a pipe.
func discard(path string) {
	if info, err := os.Lstat(path); err == nil && info.Mode().IsRegular() {
		_ = os.Remove(path) // The failure that led here is the one to report.
	}
}

// useColour reports whether f is a terminal on which colour is welcome.
func useColour(f *os.File) bool {
	return takesEscapes(f) && os.Getenv("NO_COLOR") == ""
}
