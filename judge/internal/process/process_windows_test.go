package process_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"golang.org/x/sys/windows"

	"github.com/gavel-judge/gavel/internal/testenv"
	"github.com/gavel-judge/gavel/internal/testprogram"
	"github.com/gavel-judge/gavel/judge/internal/process"
	"github.com/gavel-judge/gavel/judge/internal/sandbox"
)

// roles are what the test binary can be, beside a test program.
var roles = map[string]func(args []string){
	"judge":       judgeOfAFamily,
	"interrupted": interruptedJudge,
	"describe":    describe,
}

func TestMain(m *testing.M) {
	if len(os.Args) > 1 && roles[os.Args[1]] != nil {
		roles[os.Args[1]](os.Args[2:])
		return
	}
	os.Exit(m.Run())
}

func inRole(role string, args ...string) process.Command {
	c := scripted()
	c.Args = append([]string{c.Path, role}, args...)
	return c
}

// family starts a child and an orphan, both with no console, and writes their ids
// and its own to a file.
func family(file string) process.Command {
	return scripted("child="+file, "run=child="+file, "pid="+file, "print=born", "read")
}

func TestNoDescendantOutlivesItsBot(t *testing.T) {
	t.Parallel()
	for name, end := range map[string]func(*run, *process.Pool){
		"kill":        func(r *run, _ *process.Pool) { r.Kill(r) },
		"kill paused": func(r *run, _ *process.Pool) { r.Pause(); r.Kill(r) },
		"dismiss":     func(r *run, pool *process.Pool) { r.Pause(); r.Dismiss(); pool.Close() },
		// Its children hold the pipes, so only its exit shows its end.
		"exit": func(r *run, _ *process.Pool) {
			r.t.Cleanup(func() { r.Kill(r) })
			r.Send([]byte("\n"))
			r.await("", process.Closed)
		},
	} {
		t.Run(name, func(t *testing.T) {
			pool, file := newPool(t), filepath.Join(t.TempDir(), "pids")
			r := start(t, pool, family(file))
			if r.await("born", process.Done); len(alive(file)) != 3 {
				t.Errorf("only %v are alive at first", alive(file))
			}
			if end(r, pool); len(alive(file)) > 0 {
				t.Errorf("%v are left", alive(file))
			}
		})
	}
}

func mustStart(c process.Command) *run {
	p, err := new(process.Pool).Start(c)
	if err != nil {
		panic(err)
	}
	return &run{Process: p}
}

func (r *run) hasWritten(text string) func() bool {
	return func() bool { return strings.Contains(r.stdout(), text) }
}

func judgeOfAFamily(args []string) {
	_, _ = mustStart(family(args[0])).Await(context.Background(), time.Now().Add(5*time.Minute), process.Discard, never)
}

func TestNoDescendantOutlivesAKilledJudge(t *testing.T) {
	t.Parallel()
	file := filepath.Join(t.TempDir(), "pids")
	judge := exec.Command(testprogram.Args()[0], "judge", file)
	if err := judge.Start(); err != nil {
		t.Fatal(err)
	}
	testenv.Eventually(t, "the bot's family", func() bool { return len(alive(file)) == 3 })
	_, _ = judge.Process.Kill(), judge.Wait()
	testenv.Eventually(t, "the family to die", func() bool { return len(alive(file)) == 0 })
}

// interruptedJudge presses Ctrl-C in its own console, and prints what its bot says afterwards.
func interruptedJudge([]string) {
	// Whoever ran the tests may have turned Ctrl-C off, and that is inherited.
	_, _, _ = windows.NewLazySystemDLL("kernel32.dll").NewProc("SetConsoleCtrlHandler").Call(0, 0)
	r := mustStart(scripted("print=before", "read", "sleep=500", "print=after", "read"))
	defer r.Kill(r)
	ctx := context.Background()
	_, _ = r.Await(ctx, time.Time{}, r, r.hasWritten("before"))
	interrupted, stop := signal.NotifyContext(ctx, os.Interrupt)
	defer stop()
	if err := windows.GenerateConsoleCtrlEvent(windows.CTRL_C_EVENT, 0); err != nil {
		panic(err)
	}
	_, err := r.Await(interrupted, time.Time{}, r, never)
	_, _, _ = r.Ask(ctx, []byte("\n"), false, time.Minute, r, r.hasWritten("after"))
	fmt.Println(errors.Is(err, context.Canceled), strings.Fields(r.stdout()))
}

func TestCtrlCReachesTheJudgeAndNotItsBot(t *testing.T) {
	t.Parallel()
	r := start(t, newPool(t), inRole("interrupted"))
	defer r.Kill(r)
	if r.await("\n", process.Done); r.stdout() != "true [before after]\n" {
		t.Errorf("the judge says %q", r.stdout())
	}
}

func TestAPauseStopsTheWholeTree(t *testing.T) {
	t.Parallel()
	own, childs := filepath.Join(t.TempDir(), "ticks"), filepath.Join(t.TempDir(), "ticks")
	r := start(t, newPool(t), scripted("tick="+own, "run=tick="+childs+"|hang"))
	defer r.Kill(r)
	ticks := func() [2]int { return [2]int{len(testenv.PIDs(own)), len(testenv.PIDs(childs))} }
	var paused [2]int
	for range 2 {
		testenv.Eventually(t, "both to run", func() bool { now := ticks(); return now[0] > paused[0]+1 && now[1] > paused[1]+1 })
		r.Rest()
		r.Pause() // One resume undoes any number.
		paused = ticks()
		time.Sleep(300 * time.Millisecond)
		// Each may finish the write that it had begun.
		if now := ticks(); now[0] > paused[0]+1 || now[1] > paused[1]+1 {
			t.Fatalf("in a pause the ticks went from %v to %v", paused, now)
		}
		r.Resume()
	}
}

// Go's runtime suspends its own threads, to preempt the busy one.
func TestManyPausesHarmNoBot(t *testing.T) {
	t.Parallel()
	r := start(t, newPool(t), scripted("busy", "cat"))
	defer r.Kill(r)
	for turn := range 100 {
		r.Pause()
		request := fmt.Sprintf("<%d>", turn)
		if outcome, _, err := r.Ask(t.Context(), []byte(request), false, time.Minute, r, r.hasWritten(request)); outcome != process.Done || err != nil {
			t.Fatalf("turn %d ended with %v, %v", turn, outcome, err)
		}
	}
}

func TestWhatALateBotWasDoingIsKnown(t *testing.T) {
	t.Parallel()
	const request, limit = "request\n", time.Second
	for step, want := range map[string]struct {
		unread int
		waits  bool
	}{"hang": {len(request), false}, "read; hang": {0, false}, "read; read": {0, true}} {
		t.Run(step, func(t *testing.T) {
			t.Parallel()
			r := start(t, newPool(t), scripted(strings.Split("print=ready; "+step, "; ")...))
			defer r.Kill(r)
			r.await("ready", process.Done)
			outcome, timing, err := r.Ask(t.Context(), []byte(request), false, limit, r, never)
			if outcome != process.Overdue || timing.Elapsed < limit || err != nil {
				t.Errorf("the turn ended with %v, %+v, %v", outcome, timing, err)
			}
			if r.Unread() != want.unread || r.WaitsForInput() != want.waits {
				t.Errorf("it has %d bytes to read; it waits for input: %v", r.Unread(), r.WaitsForInput())
			}
		})
	}
}

func TestAnEndingIsNamed(t *testing.T) {
	t.Parallel()
	pool := newPool(t)
	for step, want := range map[string]struct {
		ending string
		status int
	}{
		"exit=3":          {"exited with status 3", 3},
		"exit=259":        {"exited with status 259", 259},
		"exit=-2":         {"exited with status -2", -2},
		"kill":            {"crashed with code 0xC0000005 (access violation: ", -1},
		"exit=3221225725": {"crashed with code 0xC00000FD (stack overflow: ", -1},
		"exit=3221225473": {"crashed with code 0xC0000001 (an error of Windows)", -1},
	} {
		r := start(t, pool, scripted("print=answer", step))
		r.await("", process.Closed)
		testenv.Eventually(t, "its end", func() bool { return r.Ending(r) != "" && !r.Running() })
		if ending := r.Ending(r); r.stdout() != "answer\n" || !strings.HasPrefix(ending, want.ending) || r.ExitStatus() != want.status {
			t.Errorf("%s: it wrote %q and %s, and its status is %d", step, r.stdout(), ending, r.ExitStatus())
		}
		if r.Kill(r); r.Excuse() != nil {
			t.Errorf("%s is excused: %v", step, r.Excuse())
		}
	}
}

func TestTheSandboxPointsToWSL(t *testing.T) {
	c := scripted()
	c.Sandbox = &sandbox.Spec{}
	if _, err := newPool(t).Start(c); !errors.As(err, new(*process.SandboxError)) || !strings.Contains(err.Error(), "WSL") {
		t.Errorf("the error is %v", err)
	}
}
