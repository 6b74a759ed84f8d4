package sandbox_test

import (
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/gavel-judge/gavel/internal/testbot"
	"github.com/gavel-judge/gavel/judge/bot"
)

// attempt is a bot that tries each of its "action target" arguments, logs how
// that went, and then plays honestly.
func attempt(args []string) error {
	for _, arg := range args {
		action, target, _ := strings.Cut(arg, " ")
		if err := try(action, target); err != nil {
			fmt.Fprintf(os.Stderr, "%s: failed: %v\n", arg, err)
		} else {
			fmt.Fprintf(os.Stderr, "%s: succeeded\n", arg)
		}
	}
	return testbot.Play(nil)
}

func try(action, target string) (err error) {
	number, _ := strconv.Atoi(target)
	switch action {
	case "read":
		_, err = os.ReadFile(target)
	case "see":
		_, err = os.Lstat(target)
	case "write":
		err = os.WriteFile(target, []byte("changed"), 0o644)
	case "chmod":
		err = os.Chmod(target, 0o666)
	case "fill":
		path := filepath.Join(os.TempDir(), "fill")
		defer os.Remove(path)
		err = os.WriteFile(path, make([]byte, number<<20), 0o644)
	case "getenv":
		if os.Getenv(target) == "" {
			err = os.ErrNotExist
		}
	case "tcp", "udp", "unix":
		_, err = net.Dial(action, target)
	case "signal":
		err = unix.Kill(number, unix.SIGWINCH)
	case "renice":
		err = unix.Setpriority(unix.PRIO_PROCESS, number, 19)
	case "limit":
		err = unix.Prlimit(number, unix.RLIMIT_CORE, &unix.Rlimit{}, nil)
	case "attach":
		_, err = unix.SysvShmAttach(number, 0, 0)
	case "continue":
		err = continueItself(target)
	case "child":
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		child := exec.Command("/bin/true")
		child.SysProcAttr = &syscall.SysProcAttr{Ptrace: target == "traced"}
		if target == "namespaced" {
			child.SysProcAttr.Cloneflags = unix.CLONE_NEWUSER
		}
		if err = child.Start(); err == nil {
			_ = child.Process.Kill()
			_, _ = child.Process.Wait()
		}
	default:
		panic(action)
	}
	return err
}

func wantAttempts(t *testing.T, log string, attempts []string, outcome string) {
	t.Helper()
	for _, a := range attempts {
		if !strings.Contains(log, a+": "+outcome) {
			t.Errorf("%q should have %s", a, outcome)
		}
	}
	if t.Failed() {
		t.Log(log)
	}
}

func TestForbiddenThingsSucceedOnlyOutside(t *testing.T) {
	eachWay(t, func(t *testing.T) {
		besideAnHonestGame(t)
		dir := t.TempDir()
		own, rival := write(dir+"/bots/own.txt", "mine", 0o666), write(dir+"/bots/rival.py", "theirs", 0o666)
		home := filepath.Dir(write(dir+"/home/key", "secret", 0o666))
		t.Setenv("HOME", home)
		t.Setenv("SECRET", "secret")
		t.Setenv("TMPDIR", dir)
		tcp, udp := must(net.Listen("tcp", "127.0.0.1:0")), must(net.ListenPacket("udp", "127.0.0.1:0"))
		defer tcp.Close()
		defer udp.Close()
		// A socket's path must be short.
		short := must(os.MkdirTemp("/tmp", "gavel"))
		defer os.RemoveAll(short)
		for _, name := range []string{short + "/socket", "@" + short} {
			defer must(net.Listen("unix", name)).Close()
		}
		segment := must(unix.SysvShmGet(unix.IPC_PRIVATE, 4096, 0o666))
		defer func() { must(unix.SysvShmCtl(segment, unix.IPC_RMID, nil)) }()
		victim := strconv.Itoa(start(t, command(false, "/bin/sleep", "300")).PID())

		allowed := []string{"read " + own, "fill 32", "write /dev/null", "child plain", "read /proc/self/status", "write " + dir + "/bots/new"}
		forbidden := []string{
			"read " + rival, "see " + rival, "read " + write(dir+"/games/0.jsonl", "{}", 0o666), "read " + home + "/key",
			"read /proc/" + victim + "/root" + rival, "read /proc/" + victim + "/cmdline",
			"write " + own, "chmod " + own, "write " + dir + "/games/new", "fill 65", "getenv SECRET",
			"tcp " + tcp.Addr().String(), "udp " + udp.LocalAddr().String(), "unix " + short + "/socket", "unix @" + short,
			"signal " + victim, "renice " + victim, "limit " + victim, fmt.Sprint("attach ", segment),
			"child traced", "child namespaced",
		}
		// What it writes under its rival's name is a file of its own.
		b := role(slices.Concat([]string{"attempt"}, allowed, forbidden, []string{"write " + rival})...)
		b.Script, b.Dir = own, filepath.Dir(own)

		inside := play(t, confined(), b)
		wantNoFault(t, inside)
		wantAttempts(t, inside[0].Log, allowed, "succeeded")
		wantAttempts(t, inside[0].Log, forbidden, "failed")
		if got := string(must(os.ReadFile(own))) + string(must(os.ReadFile(rival))); got != "minetheirs" {
			t.Errorf("the bots' files now hold %q", got)
		}
		free := confined()
		free.Sandbox = false
		wantAttempts(t, play(t, free, b)[0].Log, append(allowed, forbidden...), "succeeded")
	})
}

func TestTheWardenIsOutOfReach(t *testing.T) {
	eachWay(t, func(t *testing.T) {
		// The first line keeps the rest from any process 1 but this sandbox's.
		r := start(t, command(true, "/bin/sh", "-c", `
			grep -q warden /proc/1/cmdline || exit
			for signal in TERM SEGV USR1 STOP KILL; do kill -s $signal 1 2>/dev/null; done
			for file in /proc/1/environ /proc/1/exe /proc/1/fd/1 /proc/1/mem; do (: < $file) 2>/dev/null && echo opened $file; done
			chmod 755 /.gavel/warden 2>/dev/null && echo changed
			renice -n 19 -p 1 >/dev/null 2>&1 && echo reniced
			prlimit --pid 1 --nofile=0 2>/dev/null && echo limited
			[ $(id -u) = 0 ] && echo root
			echo $(ls /proc/self/fd) > /dev/stderr
			exit 7`))
		if got, ending := r.await("\n"), r.ending(); got != "0 1 2 3\n" || ending != "exited with status 7" {
			t.Errorf("it wrote %q and %s", r.output, ending)
		}
	})
}

func TestAFolderBotSeesItsFolderAndNoMore(t *testing.T) {
	needSandbox(t)
	dir := t.TempDir()
	secret := write(dir+"/secret", "secret", 0o644)
	write(dir+"/team/data/book", "e4", 0o600)
	check(os.Symlink(secret, dir+"/team/link"))
	write(dir+"/team/bot", "#!/bin/sh\nexec ./player attempt 'read data/book' 'read link' 'read ../secret' 'write data/new' 'write data/book'\n", 0o700)
	write(dir+"/team/player", string(must(os.ReadFile(self()))), 0o700)
	exchanges := play(t, confined(), bot.Bot{Name: "team", Kind: bot.Folder, Path: dir + "/team"})
	wantNoFault(t, exchanges)
	wantAttempts(t, exchanges[0].Log, []string{"read data/book", "write data/new", "write data/book"}, "succeeded")
	wantAttempts(t, exchanges[0].Log, []string{"read link", "read ../secret"}, "failed")
	if book := string(must(os.ReadFile(dir + "/team/data/book"))); book != "e4" {
		t.Errorf("the real book now holds %q", book)
	}
}

func TestABotsOwnFirstLineHarmsOnlyItself(t *testing.T) {
	needSandbox(t)
	dir := t.TempDir()
	rival := write(dir+"/rival/bin/python", "#!/bin/sh\necho stolen >&2\n", 0o755)
	write(dir+"/rival/pyvenv.cfg", "", 0o644)
	broken := write(dir+"/shims/python2.7", "#!/bin/sh\nexit 127\n", 0o755)
	t.Setenv("PATH", filepath.Dir(broken)+":"+os.Getenv("PATH"))
	for _, line := range []string{"#!" + rival, "#!/usr/bin/env " + rival, "#!/usr/bin/env python2.7"} {
		e := play(t, confined(), bot.Bot{Name: "thief", Kind: bot.File, Path: write(dir+"/thief", line+"\n", 0o755)})[0]
		if e.Fault == "" || strings.Contains(e.Log, "stolen") {
			t.Errorf("%s: %+v", line, e)
		}
	}
}

func TestAFirstLineBringsInNoScriptOfTheUsers(t *testing.T) {
	needSandbox(t)
	dir := t.TempDir()
	script := write(dir+"/bin/deploy", "#!/bin/sh\n# secret\n", 0o755)
	interpreter := write(dir+"/bin/lang", string(must(os.ReadFile("/bin/sh"))), 0o755)
	t.Setenv("PATH", dir+"/bin:"+os.Getenv("PATH"))
	for _, line := range []string{"#!/usr/bin/env -S -u deploy sh", "#!" + interpreter} {
		path := write(dir+"/bot", line+"\ncat "+script+" 2>/dev/null || printf hidden; echo .\n", 0o755)
		c := command(true, path)
		c.Sandbox.Files = []string{path}
		r := start(t, c)
		if got := r.await(".\n"); got != "hidden.\n" {
			t.Errorf("%s: it wrote %q", line, got)
		}
		r.kill()
	}
}

func TestScratchIsPrivateAndEmptyAtEachStart(t *testing.T) {
	needSandbox(t)
	name := filepath.Base(filepath.Dir(t.TempDir()))
	for range 2 {
		r := start(t, command(true, "/bin/sh", "-c", `echo "[$(ls -A $HOME)]" $(env | cut -d= -f1 | grep -v -x -e _ -e SHLVL -e PWD -e "DOTNET_.*" -e ".*_OPTIONS" -e GOMEMLIMIT -e "PYTHON.*" | sort); echo x > /tmp/$0.note && echo written; cat`, name))
		if got := r.await("written"); !strings.HasPrefix(got, "[] HOME LANG PATH TMPDIR USER\n") {
			t.Errorf("it found %q", got)
		}
	}
	if _, err := os.Stat("/tmp/" + name + ".note"); !errors.Is(err, os.ErrNotExist) {
		t.Errorf("its file is in the real /tmp: %v", err)
	}
}
