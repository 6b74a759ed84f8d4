//go:build unix

package main

import (
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/gavel-judge/gavel/internal/testenv"
)

func TestNoBotOutlivesTheJudge(t *testing.T) {
	t.Parallel()
	testenv.Linux(t)
	for name, c := range map[string]struct {
		signal syscall.Signal
		group  bool
		status int
	}{
		"Ctrl-C":               {syscall.SIGINT, true, exitInterrupted},
		"kill":                 {syscall.SIGTERM, false, exitInterrupted},
		"kill -9":              {syscall.SIGKILL, false, -1},
		"kill -9 of its group": {syscall.SIGKILL, true, -1},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			dir := t.TempDir()
			// One bot is paused, and the other in a turn that would take an hour.
			const tree = "testbot setup:pid=pids setup:child=pids turn3:pid=pids turn3:hang"
			cmd := gavelCommand(dir, "play", tree, tree, "--turn-ms", "3600000", "--setup-ms", "60000", "--out", "game.jsonl")
			cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
			if err := cmd.Start(); err != nil {
				t.Fatal(err)
			}
			pids := filepath.Join(dir, "pids")
			testenv.Eventually(t, "turn 3", func() bool { return len(testenv.PIDs(pids)) == 5 })
			target := cmd.Process.Pid
			if c.group {
				target = -target
			}
			if err := syscall.Kill(target, c.signal); err != nil {
				t.Fatal(err)
			}
			if status := statusOf(cmd.Wait()); status != c.status {
				t.Errorf("the exit status is %d, not %d", status, c.status)
			}
			testenv.Eventually(t, "the bots to be gone", func() bool { return !slices.ContainsFunc(testenv.PIDs(pids), testenv.Alive) })
			if shown := gavel(t, dir, "replay", "game.jsonl"); !strings.Contains(shown, "cut off after 3 turns") {
				t.Errorf("the replay is:\n%s", shown)
			}
		})
	}
}
