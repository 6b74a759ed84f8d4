package process_test

import (
	"bufio"
	"context"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"github.com/gavel-judge/gavel/judge/internal/process"
)

// The limit of a stalled turn, and the length of its stall.
const (
	stalledLimit = 1500 * time.Millisecond
	stall        = 3500 * time.Millisecond
)

func init() {
	if len(os.Args) != 3 {
		return
	}
	switch os.Args[1] {
	case "compute":
		want, _ := time.ParseDuration(os.Args[2])
		for used := (unix.Timespec{}); time.Duration(used.Nano()) < want; {
			_ = unix.ClockGettime(unix.CLOCK_PROCESS_CPUTIME_ID, &used)
		}
	case "one-turn":
		oneTurn(os.Args[2])
	default:
		return
	}
	unix.Exit(0)
}

// oneTurn is a judge that can be stopped. Its bot logs its own id and its
// keeper's, waits for a line in the pipe $GO, runs a script, and answers.
func oneTurn(script string) {
	var pool process.Pool
	defer pool.Close()
	self, _ := os.Executable()
	p, err := pool.Start(shell(`read request; echo $$ $PPID >&2; read go < "$1"; `+script+`; echo answer; read more`, self, os.Getenv("GO")))
	if err != nil {
		panic(err)
	}
	r := &run{Process: p}
	defer r.Kill(r)
	told := false
	outcome, timing, err := p.Ask(context.Background(), []byte("\n"), false, stalledLimit, r, func() bool {
		if ids, _, whole := strings.Cut(r.streams[process.Stderr].String(), "\n"); whole && !told {
			told = true
			fmt.Println(ids)
		}
		return strings.Contains(r.stdout(), "answer")
	})
	if err != nil {
		panic(err)
	}
	fmt.Println(outcome, int64(timing.Elapsed), int64(timing.Stalled))
}

func TestAStallCostsABotNothingAndWinsItNothing(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		name, script, stopped string
		want                  process.Outcome
	}{
		{"everything stands still", "$0 compute 50ms", "judge keeper bot", process.Done},
		{"only the keeper runs", "$0 compute 50ms", "judge bot", process.Done},
		{"a prompt answer waits for the judge", ":", "judge", process.Done},
		{"a prompt answer and an exit", "echo answer; exit", "judge", process.Done},
		{"chatter after a prompt answer", "echo answer; sleep 2; echo more", "judge", process.Done},
		{"its log fills the pipe", "head -c 200000 /dev/zero >&2", "judge", process.Done},
		{"it sleeps too long", "sleep 2.5", "judge", process.Overdue},
		{"it answers late and exits", "sleep 2.5; echo answer; exit", "judge", process.Overdue},
		{"it never answers", "sleep 60", "judge keeper bot", process.Overdue},
		{"its child computes unwatched", "$0 compute 1800ms; : > $1.done", "judge keeper", process.Overdue},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			outcome, timing := stalledTurn(t, c.script, c.stopped)
			if outcome != c.want {
				t.Errorf("the outcome is %d, not %d, with %+v", outcome, c.want, timing)
			}
			if c.want == process.Done && (timing.Elapsed > stalledLimit || timing.Stalled < stall-stalledLimit) {
				t.Errorf("the stall is not told apart: %+v", timing)
			}
		})
	}
}

// stalledTurn stops some of the processes of oneTurn for the length of a stall.
func stalledTurn(t *testing.T, script, stopped string) (outcome process.Outcome, timing process.Timing) {
	fifo := t.TempDir() + "/go"
	judge := exec.Command("/proc/self/exe", "one-turn", script)
	judge.Env, judge.Stderr = append(os.Environ(), "GO="+fifo), os.Stderr
	pipe, err := judge.StdoutPipe()
	if err != nil || unix.Mkfifo(fifo, 0o600) != nil || judge.Start() != nil {
		t.Fatal("cannot start a judge")
	}
	defer func() { _, _ = judge.Process.Kill(), judge.Wait() }()
	var bot, keeper int
	out := bufio.NewReader(pipe)
	if _, err := fmt.Fscanln(out, &bot, &keeper); err != nil {
		t.Fatal(err)
	}
	signal := func(signal syscall.Signal) {
		for name := range strings.FieldsSeq(stopped) {
			_ = unix.Kill(map[string]int{"judge": judge.Process.Pid, "keeper": keeper, "bot": -bot}[name], signal)
		}
	}
	gate, err := os.OpenFile(fifo, os.O_RDWR, 0)
	if err != nil {
		t.Fatal(err)
	}
	defer gate.Close()
	signal(unix.SIGSTOP)
	fmt.Fprintln(gate)
	time.Sleep(stall)
	for began := time.Now(); strings.Contains(script, ".done") && time.Since(began) < time.Minute; time.Sleep(10 * time.Millisecond) {
		if _, err := os.Stat(fifo + ".done"); err == nil {
			break
		}
	}
	signal(unix.SIGCONT)
	if _, err := fmt.Fscanln(out, &outcome, &timing.Elapsed, &timing.Stalled); err != nil {
		t.Fatal(err)
	}
	return outcome, timing
}
