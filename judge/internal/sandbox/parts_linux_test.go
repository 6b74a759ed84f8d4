package sandbox

import (
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/sys/unix"
	"pgregory.net/rapid"

	"github.com/gavel-judge/gavel/internal/testenv"
)

func TestFindCgroups(t *testing.T) {
	const mounts = `30 1 0:1 / /sys/fs/cgroup/unified rw shared:4 - cgroup2 cgroup2 rw,nsdelegate
31 1 0:2 /docker/abc /sys/fs/cgroup/memory rw - cgroup cgroup rw,memory
32 1 0:3 / /sys/fs/cgroup/both rw - cgroup cgroup rw,freezer,pids
33 1 0:4 /elsewhere /sys/fs/cgroup/cpu rw - cgroup cgroup rw,cpu
34 1 0:5 / /sys/fs/cgroup/blkio rw - cgroup cgroup rw,blkio
`
	got := findCgroups("5:blkio:/../up\n4:cpu:/\n3:freezer,pids:/a:b\n2:memory:/docker/abc/job\n0::/user.slice/run.scope\n", mounts)
	want := map[string]string{
		"": "/sys/fs/cgroup/unified/user.slice/run.scope", "memory": "/sys/fs/cgroup/memory/job",
		"freezer": "/sys/fs/cgroup/both/a:b", "pids": "/sys/fs/cgroup/both/a:b",
	}
	if !maps.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

// A folder of plain files stands in for a cgroup, to show what is written to it.
func TestControllersAreEnabledOnlyInACgroupOfTheJudgesOwn(t *testing.T) {
	self := strconv.Itoa(os.Getpid())
	for members, moves := range map[string]bool{self + "\n": true, "1\n" + self + "\n": false} {
		dir := t.TempDir()
		for name, content := range map[string]string{
			"cgroup.controllers": "cpu memory\n", "cgroup.procs": members, "cgroup.subtree_control": "", "gavel-judge/cgroup.procs": "",
		} {
			path := filepath.Join(dir, name)
			if os.MkdirAll(filepath.Dir(path), 0o755) != nil || os.WriteFile(path, []byte(content), 0o644) != nil {
				t.Fatal("cannot write ", path)
			}
		}
		written := strings.Join(enableControllers(dir), " ")
		moved, _ := os.ReadFile(dir + "/gavel-judge/cgroup.procs")
		if (written == "+memory") != moves || (string(moved) == self) != moves {
			t.Errorf("with members %q it enabled %q and moved %q", members, written, moved)
		}
	}
}

func TestTheConfigSurvivesTheCommandLine(t *testing.T) {
	testenv.Property(t, func(t *rapid.T) {
		word, words, fd := rapid.String(), rapid.SliceOfN(rapid.String(), 1, 5), rapid.IntRange(0, 16)
		config := wardenConfig{
			watchedMemory: rapid.Int64().Draw(t, "watch"), cgroupV2: fd.Draw(t, "v2"),
			pauseBySignal: rapid.Bool().Draw(t, "pauseBySignal"), asNobody: rapid.Bool().Draw(t, "asNobody"), readAll: rapid.Bool().Draw(t, "readAll"),
			cgroupsV1: [3]int(rapid.SliceOfN(fd, 3, 3).Draw(t, "v1")), env: words.Draw(t, "env"),
			writable: words.Draw(t, "writable"), workspacePath: word.Draw(t, "workspacePath"), workspace: fd.Draw(t, "workspace"), workspaceSize: rapid.Int64().Draw(t, "size"),
			program: Program{Path: word.Draw(t, "path"), Dir: word.Draw(t, "dir"), Args: words.Draw(t, "args")},
		}
		if got, err := decodeConfig(config.encode()); err != nil || !reflect.DeepEqual(got, config) {
			t.Fatalf("got %+v, %v", got, err)
		}
	})
}

func TestSignalOfTimerTrustsNoLineThatIsCutOff(t *testing.T) {
	const list = "ID: 11\nsignal: 26/0000000000000000\nnotify: signal/pid.2\nClockID: 1\nID: 1\nsignal: 18/0000000000000000\n"
	for id, want := range map[int32]unix.Signal{11: unix.SIGVTALRM, 1: unix.SIGCONT, 2: 0} {
		for end := range len(list) + 1 {
			if got, found := signalOfTimer(list[:end], id); found && got != want || end == len(list) && found != (want != 0) {
				t.Errorf("timer %d in %q: got %d, %v", id, list[:end], got, found)
			}
		}
	}
}

func TestParseInterpreter(t *testing.T) {
	for head, want := range map[string]string{
		"#!/bin/sh -e\nexit": "/bin/sh", "#! /usr/bin/env node": "node", "#!/usr/bin/env -S A=1 python3 -u\n": "python3",
		"#!\n/bin/sh": "", "\x7fELF": "", "#!/usr/bin/env": "",
	} {
		if got := parseInterpreter(head); got != want {
			t.Errorf("%q: got %q, want %q", head, got, want)
		}
	}
}

func FuzzParseInterpreter(f *testing.F) {
	f.Add("#!/usr/bin/env -S python3 -u\nimport sys")
	f.Fuzz(func(t *testing.T, head string) {
		if got := parseInterpreter(head); !strings.Contains(head, got) || strings.ContainsAny(got, " \n") {
			t.Errorf("%q gives %q", head, got)
		}
	})
}
