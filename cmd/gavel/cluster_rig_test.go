package main

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/gavel-judge/gavel/internal/testenv"
	"github.com/gavel-judge/gavel/judge/cluster"
	"github.com/gavel-judge/gavel/judge/replay"
)

// steeredBot plays as greedy does, and can be shipped. Each worker's environment
// steers it, without changing its hash or its moves: it waits to start until the
// file $GATE exists, and follows the script in $STEPS.
const steeredBot = `#!/bin/sh
if [ -n "$GATE" ]; then
	echo $$ >> "$GATE.waiting"
	until [ -e "$GATE" ]; do sleep 0.05; done
fi
echo "token=$GAVEL_TOKEN" >&2
exec testbot $STEPS
`

// A rig is a folder in which coordinators and workers run as real processes.
type rig struct {
	t   testing.TB
	dir string
	// token is the rig's own, as its workers may find another rig's coordinator
	// on the port that theirs has left.
	token string
}

func newRig(t testing.TB) *rig {
	r := &rig{t, t.TempDir(), cluster.NewToken()}
	if err := os.WriteFile(r.path("steered"), []byte(steeredBot), 0o755); err != nil {
		t.Fatal(err)
	}
	return r
}

func (r *rig) path(elements ...string) string {
	return filepath.Join(append([]string{r.dir}, elements...)...)
}

// A node is a running gavel.
type node struct {
	t              testing.TB
	cmd            *exec.Cmd
	stdout, stderr sharedBuffer
	exited         chan struct{}
}

type sharedBuffer struct {
	mu   sync.Mutex
	data bytes.Buffer
}

func (b *sharedBuffer) Write(p []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.data.Write(p)
}

func (b *sharedBuffer) String() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.data.String()
}

func (r *rig) start(env []string, args ...string) *node {
	r.t.Helper()
	n := &node{t: r.t, cmd: gavelCommand(r.dir, args...), exited: make(chan struct{})}
	n.cmd.Env = slices.Concat(os.Environ(), []string{"GAVEL_TOKEN=" + r.token, "XDG_CACHE_HOME=" + r.path("cache")}, env)
	n.cmd.Stdout, n.cmd.Stderr, n.cmd.WaitDelay = &n.stdout, &n.stderr, 5*time.Second
	if err := n.cmd.Start(); err != nil {
		r.t.Fatal(err)
	}
	go func() {
		_ = n.cmd.Wait() // status reads the outcome.
		close(n.exited)
	}()
	r.t.Cleanup(func() {
		_ = n.cmd.Process.Kill() // It may have exited.
		<-n.exited
		if r.t.Failed() {
			r.t.Logf("gavel %s\n%s", strings.Join(args, " "), &n.stderr)
		}
	})
	return n
}

// worker starts one with a single job and no sandbox.
func (r *rig) worker(url, name string, env ...string) *node {
	return r.start(env, "worker", "--nats", url, "--name", name, "--jobs", "1", "--no-sandbox")
}

func (r *rig) contest(out string, more ...string) *node {
	return r.start(nil, r.contestArgs(out, more...)...)
}

// contestArgs give the same small contest wherever it is played.
func (r *rig) contestArgs(out string, more ...string) []string {
	return append([]string{
		"contest", "./steered", "random", "--games", "8", "--seed", "7", "--map", "grid:rows=5,cols=5", "--tokens", "4",
		"--turn-ms", "60000", "--setup-ms", "120000", "--json", "--out", out,
	}, more...)
}

// coordinator plays no game itself, and returns its URL.
func (r *rig) coordinator(more ...string) (*node, string) {
	n := r.contest("far", append([]string{"--listen", "127.0.0.1:0", "--jobs", "0"}, more...)...)
	return n, n.url()
}

// likeLocal waits for a contest, and compares it with the same one played here.
func (r *rig) likeLocal(far *node) {
	r.t.Helper()
	if got, want := far.result(), r.contest("near", "--jobs", "1").result(); got != want {
		r.t.Errorf("with workers:\n%swithout:\n%s", got, want)
	}
	r.start(nil, "standings", "--verify", "far").result()
}

// header waits for a game of the contest "far".
func (r *rig) header(file string) *replay.Header {
	r.t.Helper()
	r.await("far", "games", file)
	game, err := replay.ReadFile(r.path("far", "games", file))
	if err != nil {
		r.t.Fatal(err)
	}
	return game.Header
}

func (r *rig) await(elements ...string) {
	r.t.Helper()
	testenv.Eventually(r.t, filepath.Join(elements...), func() bool {
		_, err := os.Stat(r.path(elements...))
		return err == nil
	})
}

func (r *rig) touch(name string) {
	if err := os.WriteFile(r.path(name), nil, 0o644); err != nil {
		r.t.Fatal(err)
	}
}

// says waits for stderr to match, and returns the match and its groups.
func (n *node) says(pattern string) (match []string) {
	n.t.Helper()
	re := regexp.MustCompile(pattern)
	testenv.Eventually(n.t, pattern, func() bool {
		gone := false
		select {
		case <-n.exited:
			gone = true
		default:
		}
		if match = re.FindStringSubmatch(n.stderr.String()); match == nil && gone {
			n.t.Fatalf("it exited without saying %s", pattern)
		}
		return match != nil
	})
	return match
}

func (n *node) url() string { return n.says(`gavel worker --nats (\S+)\s`)[1] }

func (n *node) signal(s syscall.Signal) {
	n.t.Helper()
	if err := n.cmd.Process.Signal(s); err != nil {
		n.t.Fatal(err)
	}
}

func (n *node) status() int {
	n.t.Helper()
	select {
	case <-n.exited:
	case <-time.After(2 * time.Minute):
		n.t.Fatalf("%v has not exited in two minutes", n.cmd.Args)
	}
	return n.cmd.ProcessState.ExitCode()
}

func (n *node) result() string {
	n.t.Helper()
	if status := n.status(); status != 0 {
		n.t.Fatalf("%v: exit status %d", n.cmd.Args, status)
	}
	return n.stdout.String()
}

func (n *node) fails(status int, pattern string) {
	n.t.Helper()
	if got := n.status(); got != status {
		n.t.Errorf("%v: exit status %d, not %d", n.cmd.Args, got, status)
	}
	n.says(pattern)
}
