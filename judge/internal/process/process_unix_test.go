//go:build unix

package process_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/gavel-judge/gavel/internal/testenv"
	"github.com/gavel-judge/gavel/judge/internal/process"
)

func TestMain(m *testing.M) {
	if len(os.Args) == 3 && os.Args[1] == "judge" {
		p, err := new(process.Pool).Start(shell(family, os.Args[2]))
		if err != nil {
			panic(err)
		}
		_, _ = p.Await(context.Background(), time.Now().Add(5*time.Minute), process.Discard, never)
		return
	}
	os.Exit(m.Run())
}

// family starts a child, one that leaves the group and an orphan that has left
// it, and writes their ids and its own to the file $0.
const family = `sleep 300 & echo $! >> $0
	setsid sleep 300 & echo $! >> $0
	(setsid sleep 300 & echo $! >> $0)
	echo $$ >> $0; echo born; read line`

func shell(script string, args ...string) process.Command {
	return process.Command{Path: "/bin/sh", Args: append([]string{"sh", "-c", script}, args...), Dir: "/", Env: []string{"PATH=" + os.Getenv("PATH")}}
}

func TestNoDescendantOutlivesItsBot(t *testing.T) {
	testenv.Linux(t)
	for name, end := range map[string]func(*run, *process.Pool){
		"kill":        func(r *run, _ *process.Pool) { r.Kill(r) },
		"kill paused": func(r *run, _ *process.Pool) { r.Pause(); r.Kill(r) },
		"dismiss":     func(r *run, pool *process.Pool) { r.Pause(); r.Dismiss(); pool.Close() },
		// Its children hold the pipes, so only their death closes them.
		"exit": func(r *run, _ *process.Pool) {
			r.t.Cleanup(func() { r.Kill(r) })
			r.Send([]byte("\n"))
			r.await("", process.Closed)
			// A dying process closes its files a moment before it is dead.
			testenv.Eventually(r.t, "the keeper's report", func() bool { return r.Ending(r) == "exited with status 0" })
		},
	} {
		t.Run(name, func(t *testing.T) {
			pool, file := newPool(t), filepath.Join(t.TempDir(), "pids")
			r := start(t, pool, shell(family, file))
			if r.await("born", process.Done); len(alive(file)) != 4 {
				t.Errorf("only %v are alive at first", alive(file))
			}
			if end(r, pool); len(alive(file)) > 0 {
				t.Errorf("%v are left", alive(file))
			}
		})
	}
}

func TestNoDescendantOutlivesAKilledJudge(t *testing.T) {
	testenv.Linux(t)
	file := filepath.Join(t.TempDir(), "pids")
	judge := exec.Command("/proc/self/exe", "judge", file)
	judge.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if err := judge.Start(); err != nil {
		t.Fatal(err)
	}
	testenv.Eventually(t, "the bot's family", func() bool { return len(alive(file)) == 4 })
	_ = syscall.Kill(-judge.Process.Pid, syscall.SIGKILL)
	_ = judge.Wait()
	testenv.Eventually(t, "the family to die", func() bool { return len(alive(file)) == 0 })
}

func TestABotOutlivesTheThreadThatStartedIt(t *testing.T) {
	testenv.Linux(t)
	pool := newPool(t)
	r := &run{t: t}
	var thread string
	// The main thread does not end with its goroutine, so that one is no test.
	for thread == "" || strings.HasSuffix(thread, "/"+strconv.Itoa(os.Getpid())) {
		if r.Process != nil {
			r.Kill(r)
			pool.Close()
		}
		started := make(chan error)
		go func() {
			runtime.LockOSThread()
			var err error
			thread, _ = os.Readlink("/proc/thread-self")
			r.Process, err = pool.Start(shell("exec cat"))
			started <- err
		}()
		if err := <-started; err != nil {
			t.Fatal(err)
		}
	}
	defer r.Kill(r)
	testenv.Eventually(t, "the thread to end", func() bool {
		_, err := os.Stat("/proc/" + thread)
		return err != nil
	})
	r.Send([]byte("alive\n"))
	r.await("alive", process.Done)
}

func TestAFileStillOpenForWritingStarts(t *testing.T) {
	path := filepath.Join(t.TempDir(), "bot")
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE, 0o755)
	if err != nil {
		t.Fatal(err)
	}
	pool := newPool(t)
	warm := start(t, pool, shell(":"))
	warm.Kill(warm)
	fmt.Fprintln(f, "#!/bin/sh\necho started")
	time.AfterFunc(100*time.Millisecond, func() { f.Close() })
	r := start(t, pool, process.Command{Path: path, Args: []string{path}})
	defer r.Kill(r)
	r.await("started", process.Done)
}

func TestSignalsToItsGroupOrParentHarmNoOtherBot(t *testing.T) {
	pool := newPool(t)
	other := start(t, pool, shell("exec cat"))
	defer other.Kill(other)
	for script, want := range map[string]string{
		"trap 'kill 0' EXIT":      "was killed by signal SIGTERM (terminated)",
		"kill -KILL 0":            "was killed by signal SIGKILL (killed)",
		"kill $PPID; exit 3":      "exited with status 3",
		"kill -KILL $PPID; cat":   "lost its parent process",
		"exec >&-; exec sleep 60": "closed its stdout",
	} {
		r := start(t, pool, shell("read request; echo answer; "+script))
		r.Send([]byte("\n"))
		r.await("", process.Closed)
		if ending := r.Ending(r); r.stdout() != "answer\n" || ending != want {
			t.Errorf("%s: it wrote %q and %s", script, r.stdout(), ending)
		}
		r.Kill(r)
	}
	other.Send([]byte("alive\n"))
	other.await("alive", process.Done)
}

func TestAStoppedOrDeadKeeperHoldsNothingUp(t *testing.T) {
	pool := newPool(t)
	r := start(t, pool, shell("read go; kill -STOP $PPID; echo $PPID; cat"))
	r.Send([]byte("\n"))
	r.await("\n", process.Done)
	r.Kill(r)
	keeper, err := strconv.Atoi(strings.TrimSpace(r.stdout()))
	if err != nil || syscall.Kill(keeper, syscall.SIGKILL) != nil {
		t.Fatalf("cannot kill the keeper %q", r.stdout())
	}
	next := start(t, pool, shell("echo started"))
	defer next.Kill(next)
	next.await("started", process.Done)
}

func TestASlowKeeperStillGivesTheExitStatus(t *testing.T) {
	testenv.Linux(t)
	r := start(t, newPool(t), shell("read go; kill -STOP $PPID; echo $PPID; exit 3"))
	defer r.Kill(r)
	r.Send([]byte("\n"))
	r.await("", process.Closed)
	keeper, err := strconv.Atoi(strings.TrimSpace(r.stdout()))
	if err != nil {
		t.Fatal(err)
	}
	defer time.AfterFunc(600*time.Millisecond, func() { _ = syscall.Kill(keeper, syscall.SIGCONT) }).Stop()
	if ending := r.Ending(r); ending != "exited with status 3" {
		t.Errorf("it %s", ending)
	}
}

func TestRefusalsAreTheBotsAndLeakNothing(t *testing.T) {
	testenv.Linux(t)
	pool := newPool(t)
	files := func() int {
		open, _ := os.ReadDir("/proc/self/fd")
		return len(open)
	}
	var before int
	for range 3 {
		before = files()
		for want, c := range map[syscall.Errno]process.Command{
			syscall.ENOENT: {Path: "/no/such/bot", Args: []string{"bot"}},
			syscall.EINVAL: shell("true", "a\x00B=c"),
		} {
			var refused *process.StartError
			if _, err := pool.Start(c); !errors.As(err, &refused) || refused.Errno != want {
				t.Fatalf("got %v, want %v", err, want)
			}
		}
		r := start(t, pool, shell("echo $(ls /proc/self/fd)"))
		if r.await("\n", process.Done); r.stdout() != "0 1 2 3\n" {
			t.Errorf("the bot's child has the descriptors %q", r.stdout())
		}
		r.Kill(r)
	}
	if files() != before {
		t.Errorf("%d descriptors became %d", before, files())
	}
}
