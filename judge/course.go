package judge

import (
	"archive/zip"
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/gavel-judge/gavel/internal/atomicfile"
	"github.com/gavel-judge/gavel/internal/badinput"
	"github.com/gavel-judge/gavel/judge/bot"
	"github.com/gavel-judge/gavel/judge/internal/course"
	"github.com/gavel-judge/gavel/judge/internal/link"
	"github.com/gavel-judge/gavel/judge/replay"
)

// The limits on compiling a course class.
const (
	buildLimit = 2 * time.Minute
	maxJar     = 128 << 20
)

const jarName = "player.jar"

// builds holds a *build for each course.Player.BuildKey, so that games that
// start together compile a class once, and a broken one is not tried again.
var builds sync.Map

type build struct {
	sync.Mutex
	rejected *link.BuildError
}

// Prepare does ahead of time what a bot needs before its first game: it
// compiles a course class, in the sandbox if the limits ask for one. Its error
// holds the compiler's messages. Play prepares a bot by itself, and there a
// class that does not compile fails its setup.
func Prepare(ctx context.Context, b *bot.Bot, limits replay.Limits) error {
	if b.Dialect != bot.Course {
		return nil
	}
	var j Judge
	defer j.Close()
	_, err := j.courseProgram(ctx, b, limits)
	if err == nil {
		return nil
	}
	if errors.As(err, new(*link.BuildError)) {
		err = badinput.Mark(err)
	}
	return fmt.Errorf("bot %s: %w", b.Name, err)
}

// courseProgram compiles a course class, unless that has been done.
func (j *Judge) courseProgram(ctx context.Context, b *bot.Bot, limits replay.Limits) (link.Program, error) {
	java, err := course.FindJava()
	if err != nil {
		return link.Program{}, err
	}
	player, err := course.Open(b.Path, b.Args)
	if err != nil {
		return link.Program{}, &link.BuildError{Reason: "its files cannot be used", Messages: err.Error()}
	}
	key, err := player.BuildKey(java)
	if err != nil {
		return link.Program{}, err
	}
	cache, err := course.Cache()
	if err != nil {
		return link.Program{}, err
	}
	entry, _ := builds.LoadOrStore(key, &build{})
	state, dir := entry.(*build), filepath.Join(cache, key)
	state.Lock()
	defer state.Unlock()
	if state.rejected != nil {
		return link.Program{}, state.rejected
	}
	if !course.Reuse(filepath.Join(dir, jarName)) {
		if err := j.compile(ctx, player, java, dir, limits); err != nil {
			// Without messages the compiler passed a limit, which it may not next time.
			if rejected := new(link.BuildError); errors.As(err, &rejected) && rejected.Messages != "" {
				state.rejected = rejected
			}
			return link.Program{}, err
		}
	}
	return j.java(java, dir, limits, "-jar", jarName), nil
}

// compile leaves the player's jar in dir.
func (j *Judge) compile(ctx context.Context, player *course.Player, java, dir string, limits replay.Limits) error {
	course.Prune(filepath.Dir(dir))
	stage, err := os.MkdirTemp(filepath.Dir(dir), "stage-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(stage)
	args, err := player.Stage(stage)
	if err = errors.Join(err, os.Chmod(stage, 0o755)); err != nil {
		return err
	}
	// A low limit is meant for play, and must not starve the compiler.
	limits.Memory = max(limits.Memory, DefaultMemory)
	out, err := link.Run(ctx, j.java(java, stage, limits, args...), buildLimit, maxJar)
	if err != nil {
		return err
	}
	if _, err := zip.NewReader(bytes.NewReader(out.Stdout), int64(len(out.Stdout))); err != nil {
		return whyNoJar(out)
	}
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	return atomicfile.Write(filepath.Join(dir, jarName), out.Stdout, 0o644)
}

func whyNoJar(out link.Output) error {
	switch out.Ending {
	case "":
		return &link.BuildError{Reason: fmt.Sprintf("compiling it passed the limit of %.0f minutes or %d MiB", buildLimit.Minutes(), maxJar>>20)}
	case fmt.Sprintf("exited with status %d", course.Rejected):
		return &link.BuildError{Reason: "it does not compile", Messages: out.Stderr}
	}
	return &link.BuildError{Reason: "the Java compiler, which must be version 11 or later, " + out.Ending, Messages: out.Stderr}
}

// java returns a JVM that runs in dir, tuned for a short life on one core.
func (j *Judge) java(java, dir string, limits replay.Limits, args ...string) link.Program {
	argv := []string{
		java,
		// The optimising compiler and a parallel collector would compete with the player for its core.
		"-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-XX:-UsePerfData", "-Xss16m",
		"-XX:+DisplayVMOutputToStderr", "-Xlog:disable", "-Djava.awt.headless=true", "-Dfile.encoding=UTF-8",
		"-Dstderr.encoding=UTF-8",
	}
	return j.programFor(bot.Invocation{Path: java, Args: append(argv, args...), Dir: dir}, limits, dir)
}
