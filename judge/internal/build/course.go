package build

import (
	"archive/zip"
	"bytes"
	"context"
	"os"
	"path/filepath"
	"strconv"

	"github.com/gavel-judge/gavel/internal/atomicfile"
	"github.com/gavel-judge/gavel/judge/internal/course"
	"github.com/gavel-judge/gavel/judge/internal/handin"
	"github.com/gavel-judge/gavel/judge/internal/launch"
	"github.com/gavel-judge/gavel/judge/replay"
)

const jarName = "player.jar"

// FindJava returns the java that compiles and runs course classes.
func FindJava() (string, error) {
	java, err := course.FindJava()
	if err != nil {
		return "", handin.Errorf(handin.MissingTool, "a course class %v", err)
	}
	return java, nil
}

// Course compiles a course class with the framework that hosts it.
func Course(ctx context.Context, player *course.Player, limits replay.Limits) (Result, error) {
	java, err := FindJava()
	if err != nil {
		return Result{}, err
	}
	key, err := player.BuildKey(java)
	if err != nil {
		return Result{}, err
	}
	entry, err := once([]string{"course", key, strconv.FormatBool(limits.Sandbox)}, func(dir string) error {
		return compileCourse(ctx, player, java, dir, limits)
	})
	return Result{Program: courseJVM(java, entry, "-jar", jarName), Entry: entry}, err
}

// compileCourse leaves the player's jar in dir.
func compileCourse(ctx context.Context, player *course.Player, java, dir string, limits replay.Limits) error {
	stage := filepath.Join(dir, "source")
	defer os.RemoveAll(stage)
	args, err := player.Stage(stage)
	if err != nil {
		return err
	}
	limits.Memory = max(limits.Memory, minMemory)
	out, err := run(ctx, courseJVM(java, stage, args...).Command(limits))
	if err != nil {
		return err
	}
	if out.status == course.Rejected {
		return out.refuse(handin.BuildFailed, "it does not compile")
	}
	if _, err := zip.NewReader(bytes.NewReader(out.stdout), int64(len(out.stdout))); err != nil {
		return out.refuse(handin.BuildFailed, "the Java compiler, which must be version 11 or later, "+out.ending)
	}
	return atomicfile.Write(filepath.Join(dir, jarName), out.stdout, 0o644)
}

// courseJVM returns a JVM that runs in dir, tuned for a short life on one core.
func courseJVM(java, dir string, args ...string) launch.Program {
	argv := []string{
		java,
		// The optimising compiler and a parallel collector would compete with the player for its core.
		"-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-XX:-UsePerfData", "-Xss16m",
		"-XX:+DisplayVMOutputToStderr", "-Xlog:disable", "-Djava.awt.headless=true", "-Dfile.encoding=UTF-8",
		"-Dstderr.encoding=UTF-8",
	}
	return launch.Program{Path: java, Args: append(argv, args...), Dir: dir, Files: []string{dir}}
}
