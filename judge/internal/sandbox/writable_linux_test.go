package sandbox_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gavel-judge/gavel/judge"
	"github.com/gavel-judge/gavel/judge/internal/process"
	"github.com/gavel-judge/gavel/judge/internal/sandbox"
)

// shellIn is a script that runs confined in dir, with these files for its own.
func shellIn(dir, script string, files ...string) process.Command {
	c := command(true, "/bin/sh", "-c", script)
	c.Dir, c.Sandbox.Files = dir, files
	return c
}

// listing returns each path beneath dir, with what a small file holds.
func listing(dir string) (all string) {
	check(filepath.Walk(dir, func(path string, info os.FileInfo, err error) error {
		if all += strings.TrimPrefix(path, dir); err == nil && info.Mode().IsRegular() && info.Size() < 100 {
			all += "=" + string(must(os.ReadFile(path)))
		}
		all += " "
		return err
	}))
	return strings.TrimSpace(all)
}

func sparse(path string, size int64) { check(os.Truncate(write(path, "", 0o644), size)) }

func TestWhatABotWritesInItsFolderLastsOneStart(t *testing.T) {
	needSandbox(t)
	dir := t.TempDir()
	write(dir+"/log", "old,", 0o444)
	write(dir+"/data/\xff\n", "odd", 0o644)
	write(dir+"/stale", "", 0o644)
	sparse(dir+"/data/weights", 1<<30)
	for i := range 1100 {
		write(fmt.Sprint(dir, "/modules/", i), "m", 0o644)
	}
	before := listing(dir)
	const script = `exec 2>&1; printf new >> log; printf x >> data/cache; chmod 600 log; rm stale; mkdir logs
		echo $(cat log data/cache data/?? modules/1099) $(wc -c < data/weights)
		for file in data/weights modules/0; do (printf x >> $file) 2>/dev/null && echo wrote $file; done; echo .`
	for range 2 {
		if got := start(t, shellIn(dir, script, dir)).await(".\n"); got != "old,newxoddm 1073741824\n.\n" {
			t.Errorf("it wrote %q", got)
		}
	}
	if listing(dir) != before {
		t.Errorf("the real folder changed to %.200q", listing(dir))
	}
}

func TestAFileBotWritesBesideItselfAndInItsWorkingFolder(t *testing.T) {
	needSandbox(t)
	dir := t.TempDir()
	own := write(dir+"/bots/own", "own", 0o644)
	write(dir+"/bots/rival", "rival", 0o644)
	before := listing(dir)
	for range 2 {
		got := start(t, shellIn(dir, `printf a >> log; printf b >> bots/log; cat log bots/* 2>&1; echo .`, own)).await(".\n")
		if got != "abown.\n" || listing(dir) != before {
			t.Errorf("it wrote %q, and left %q", got, listing(dir))
		}
	}
}

func TestAReusableBotIsKeptOnlyIfItLeavesItsFolderAlone(t *testing.T) {
	needSandbox(t)
	for action, want := range map[string]string{
		"cat data/note > /tmp/copy": "2 a", "printf b 1<> data/note": "1 a", ": > data/new": "1 a", "rm data/note": "1 a",
	} {
		dir := t.TempDir()
		write(dir+"/data/note", "a", 0o644)
		b := scripted(dir, `while read -r line; do case $line in
			*'"type":"setup"'*) echo $((games += 1)) $(cat data/*) >&2; `+action+`; echo '{"ready":true,"reusable":true}';;
			*'"type":"turn"'*) echo '{"pass":true}';;
		esac; done`)
		var j judge.Judge
		wantNoFault(t, playWith(t, &j, confined(), b))
		if got := strings.TrimSpace(playWith(t, &j, confined(), b)[0].Log); got != want {
			t.Errorf("after %q, its count of games and its files are %q, want %q", action, got, want)
		}
		j.Close()
	}
}

func TestWritingInItsFolderIsLimitedAndCountsAsMemory(t *testing.T) {
	eachWay(t, func(t *testing.T) {
		dir := t.TempDir()
		r := start(t, shellIn(dir, `head -c 70M /dev/zero > log 2>/dev/null; echo $(wc -c < log).`, dir))
		if got := r.await(".\n"); got != fmt.Sprint(64<<20, ".\n") {
			t.Errorf("its log grew to %s", got)
		}
		// The copy that it starts with is not its doing.
		sparse(dir+"/book", 15<<20)
		for size, over := range map[string]bool{"8M; sleep 0.3": false, "40M; sleep 60": true} {
			c := shellIn(dir, "exec > log; head /dev/zero -c "+size, dir)
			c.Sandbox.Memory = 20 << 20
			r := start(t, c)
			if r.ending(); r.OverMemory() != over {
				t.Errorf("%s: past the limit is %v", size, r.OverMemory())
			}
		}
	})
}

func TestAWorkspaceIsSavedOnlyAfterSuccess(t *testing.T) {
	needSandbox(t)
	tools := t.TempDir()
	compiler, library := write(tools+"/compile", "#!/bin/sh\nprintf $MODE", 0o755), filepath.Dir(write(tools+"/lib/std", "std", 0o644))
	build := `mkdir out; (compile; cat main.c ` + library + `/std) > out/bot; rm main.c; ln -s out/bot inside; ln -s /etc/passwd outside; ln -s ../.. out/up; mkfifo pipe; `
	for _, c := range []struct {
		last, ending, left string
		err                error
	}{
		{"sleep 60 &", "exited with status 0", "/inside /out /out/bot=fastsourcestd", nil},
		{"exit 3", "exited with status 3", "/main.c=source", nil},
		{"rm -r *; truncate -s 1T huge", "exited with status 1", "", sandbox.ErrWorkspaceTooLarge},
	} {
		dir := t.TempDir()
		write(dir+"/main.c", "source", 0o600)
		command := shellIn(dir, build+c.last)
		command.Sandbox.Workspace, command.Sandbox.Toolchain, command.Sandbox.Env = dir, []string{compiler, library}, []string{"MODE=fast"}
		r := start(t, command)
		if ending := r.ending(); ending != c.ending || listing(dir) != c.left || !errors.Is(r.WorkspaceError(), c.err) {
			t.Errorf("%s: it %s, wrote %q and left %q, with the error %v", c.last, ending, r.output, listing(dir), r.WorkspaceError())
		}
	}
}
