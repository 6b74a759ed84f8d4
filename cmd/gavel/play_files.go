package main

import (
	"compress/gzip"
	"errors"
	"io"
	"os"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/gavel-judge/gavel/internal/text"
)

// playFiles are what "gavel play" writes. A Write goes to the replay.
type playFiles struct {
	path   string
	replay *os.File
	zip    *gzip.Writer // nil unless the name ends in .gz

	transcript *os.File
	// transcribed remembers a failure, which must not change the game.
	transcribed *checkedWriter
}

func createPlayFiles(c *cli.Context) (f *playFiles, err error) {
	f = &playFiles{}
	if c.IsSet("transcript") {
		if c.IsSet("out") && c.String("out") == c.String("transcript") {
			return nil, usagef(c, "--out and --transcript need different files")
		}
		if f.transcript, err = createNew(c.String("transcript")); err != nil {
			return nil, err
		}
		f.transcribed = &checkedWriter{file: f.transcript, name: f.transcript.Name()}
	}
	if c.IsSet("out") {
		f.replay, err = createNew(c.String("out"))
	} else {
		f.replay, err = createOutput("game")
	}
	if err != nil {
		if f.transcript != nil {
			_ = f.transcript.Close()
			discard(f.transcript.Name())
		}
		return nil, err
	}
	if f.path = f.replay.Name(); strings.HasSuffix(f.path, ".gz") {
		f.zip = gzip.NewWriter(f.replay)
	}
	return f, nil
}

func (f *playFiles) transcriptWriter() io.Writer {
	if f.transcript == nil {
		return nil
	}
	return f.transcribed
}

func (f *playFiles) Write(record []byte) (int, error) {
	if f.zip == nil {
		return f.replay.Write(record)
	}
	n, err := f.zip.Write(record)
	if err != nil {
		return n, err
	}
	return n, f.zip.Flush()
}

func (f *playFiles) Close() (err error) {
	if f.zip != nil {
		err = f.zip.Close()
	}
	if f.transcript != nil {
		err = errors.Join(err, f.transcribed.failure(), f.transcript.Close())
	}
	return errors.Join(err, f.replay.Close())
}

// abandon deals with a game that did not finish. Its replay is kept as far as
// it goes, unless that is nowhere.
func (f *playFiles) abandon(c *cli.Context, err error) error {
	if info, statErr := os.Stat(f.path); statErr == nil && info.Size() == 0 {
		discard(f.path)
	} else if c.Err() != nil || errors.Is(err, errQuit) {
		progressf("The game so far is in %s", text.Shell(f.path))
	}
	if errors.Is(err, errQuit) {
		return nil
	}
	return err
}
