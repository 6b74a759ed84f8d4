package build

import (
	"strings"
	"testing"
	"time"

	"github.com/gavel-judge/gavel/judge/internal/handin"
	"github.com/gavel-judge/gavel/judge/replay"
)

func TestABuildIsHeldToItsLimits(t *testing.T) {
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	build := func(command string) error {
		_, err := Source(t.Context(), &handin.Reading{Root: t.TempDir(), Dir: ".", Method: handin.Commands, Build: command}, replay.Limits{})
		return err
	}
	for command, c := range map[string]struct {
		cause handin.Cause
		why   string
	}{
		"yes error | head -n 9999; exit 4": {handin.BuildFailed, "status 4:\n" + strings.Repeat("error\n", keptLines) + "(the rest"},
		"no-such-compiler":                 {handin.MissingTool, "no-such-compiler"},
		"true":                             {handin.NoProgram, "made no program"},
		"for f in a b; do dd of=$f bs=1048576 seek=300 count=0; done":         {handin.BuildLimit, "left more than the limit of 512 MiB"},
		"sleep 0.1; for f in a b; do echo '#!/bin/sh' >$f; chmod +x $f; done": {handin.Ambiguous, "a and b"},
	} {
		if err := build(command); handin.CauseOf(err) != c.cause || !strings.Contains(err.Error(), c.why) {
			t.Errorf("%s gives %v", command, err)
		}
	}
	defer func(limit time.Duration) { timeLimit = limit }(timeLimit)
	timeLimit = 50 * time.Millisecond
	if err := build("sleep 600"); handin.CauseOf(err) != handin.BuildLimit {
		t.Errorf("a build without an end gives %v", err)
	}
}
