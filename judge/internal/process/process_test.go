package process_test

import (
	"bytes"
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/gavel-judge/gavel/internal/testenv"
	"github.com/gavel-judge/gavel/internal/testprogram"
	"github.com/gavel-judge/gavel/judge/internal/process"
)

// scripted returns a test program.
func scripted(steps ...string) process.Command {
	args := testprogram.Args(steps...)
	return process.Command{Path: args[0], Args: args, Env: os.Environ()}
}

func never() bool { return false }

// A run is a process and what it has written.
type run struct {
	*process.Process
	t       *testing.T
	streams [3]bytes.Buffer
}

func (r *run) Receive(stream process.Stream, data []byte) { r.streams[stream].Write(data) }
func (r *run) stdout() string                             { return r.streams[process.Stdout].String() }

func newPool(t *testing.T) *process.Pool {
	pool := new(process.Pool)
	t.Cleanup(pool.Close)
	return pool
}

func start(t *testing.T, pool *process.Pool, c process.Command) *run {
	t.Helper()
	p, err := pool.Start(c)
	if err != nil {
		t.Fatal(err)
	}
	return &run{Process: p, t: t}
}

// await waits for text on stdout, or with no text for the outcome alone.
func (r *run) await(text string, want process.Outcome) {
	r.t.Helper()
	got, err := r.Await(r.t.Context(), time.Now().Add(time.Minute), r, func() bool { return text != "" && strings.Contains(r.stdout(), text) })
	if got != want || err != nil {
		r.t.Fatalf("waiting for %q: outcome %d, error %v, stdout %.200q, stderr %.200q", text, got, err, r.stdout(), &r.streams[process.Stderr])
	}
}

func alive(file string) (pids []int) {
	for _, pid := range testenv.PIDs(file) {
		if testenv.Alive(pid) {
			pids = append(pids, pid)
		}
	}
	return pids
}

func TestWhatIsInThePipeAtTheDeadlineCounts(t *testing.T) {
	file := filepath.Join(t.TempDir(), "pids")
	r := start(t, newPool(t), scripted("print=answer", "pid="+file, "cat"))
	defer r.Kill(r)
	testenv.Eventually(t, "the answer", func() bool { return len(alive(file)) == 1 })
	past := time.Now().Add(-time.Second)
	if got, _ := r.Await(t.Context(), past, r, func() bool { return r.stdout() != "" }); got != process.Done {
		t.Errorf("the outcome is %d", got)
	}
}

func TestNeitherAFullPipeNorAFloodHoldsUpTheDeadline(t *testing.T) {
	r := start(t, newPool(t), scripted("babble", "endless"))
	defer r.Kill(process.Discard)
	r.Send(make([]byte, 4<<20))
	if got, _ := r.Await(t.Context(), time.Now().Add(50*time.Millisecond), process.Discard, never); got != process.Overdue || r.Unsent() == 0 {
		t.Errorf("the outcome is %d, with %d bytes unsent", got, r.Unsent())
	}
}

func TestCancellingEndsTheWaitDespiteAFlood(t *testing.T) {
	r := start(t, newPool(t), scripted("babble", "endless"))
	defer r.Kill(process.Discard)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := r.Await(ctx, time.Time{}, process.Discard, never); !errors.Is(err, context.Canceled) {
		t.Errorf("after cancelling: %v", err)
	}
}

func TestLargeMessagesPassWholeAndInOrder(t *testing.T) {
	r := start(t, newPool(t), scripted("cat"))
	defer r.Kill(r)
	var want []byte
	for i := range 3 {
		message := bytes.Repeat([]byte{'a' + byte(i)}, 100_000)
		r.Send(message)
		want = append(want, message...)
	}
	r.Send([]byte("."))
	if r.await(".", process.Done); r.stdout() != string(want)+"." {
		t.Errorf("%d bytes came back changed", len(r.stdout()))
	}
}
