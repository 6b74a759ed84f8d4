//go:build unix

package main

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/sourcegraph/conc/pool"
	"golang.org/x/sys/unix"
)

// A stall stops a judge and its descendants down to a depth: 0 is the judge
// alone, 1 its keepers too, and 2 their bots as well.
const wholeMachine = 2

// stalls is the soak of the clock: honest bots and late ones play beside busy
// neighbours, under judges that are stopped again and again.
func (b *bench) stalls() error {
	for range cores() {
		neighbour, err := startBare(b.program("instant"), forEver)
		if err != nil {
			return err
		}
		defer neighbour.kill()
		if err := neighbour.send([]byte(`{"type":"turn","turn":0,}` + "\n")); err != nil {
			return err
		}
	}
	var honest, computing, sleeping tally
	finished := make(chan struct{})
	judges := pool.New().WithErrors()
	judges.Go(func() error {
		defer close(finished)
		return b.stalledJudge(honestRole, b.scaled(1_000_000), wholeMachine, nil, &honest)
	})
	judges.Go(func() error { return b.stalledJudge(computingRole, 0, wholeMachine, finished, &computing) })
	// A sleeper that nothing watches has taken no time that anyone could count.
	judges.Go(func() error { return b.stalledJudge(sleepingRole, 0, 0, finished, &sleeping) })
	if err := judges.Wait(); err != nil {
		return err
	}
	under(figure{fmt.Sprintf("lost of %d honest turns, through %d stalls, of which %d are noted", honest.turns, honest.stalls, honest.noted), float64(honest.lost), "turns"}, 1)
	under(figure{fmt.Sprintf("accepted of %d answers that took too long to compute, through %d stalls", computing.turns, computing.stalls), float64(computing.turns - computing.lost), "answers"}, 1)
	under(figure{fmt.Sprintf("accepted of %d answers after too long a sleep, through %d stops of the judge", sleeping.turns, sleeping.stalls), float64(sleeping.turns - sleeping.lost), "answers"}, 1)
	return nil
}

// stalledJudge runs a judge for that many turns, or until finished closes, and
// stalls it every second or two for longer than a turn's limit.
func (b *bench) stalledJudge(role string, turns, deepest int, finished <-chan struct{}, count *tally) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	var out bytes.Buffer
	judge := exec.Command(self, judgeRole, role, b.dir, strconv.Itoa(turns))
	judge.Stdout, judge.Stderr = &out, os.Stderr
	stdin, err := judge.StdinPipe()
	if err != nil {
		return err
	}
	if err := judge.Start(); err != nil {
		return err
	}
	exited := make(chan error)
	go func() { exited <- judge.Wait() }()
	for {
		select {
		case <-finished:
			finished = nil
			stdin.Close()
		case err := <-exited:
			_, unread := fmt.Fscan(&out, &count.turns, &count.lost, &count.noted)
			return cmp.Or(err, unread)
		case <-time.After(500*time.Millisecond + rand.N(2*time.Second)):
			thaw := freeze([]int{judge.Process.Pid}, count.stalls%(deepest+1))
			time.Sleep(600*time.Millisecond + rand.N(300*time.Millisecond))
			thaw()
			count.stalls++
		}
	}
}

// freeze stops processes, and their descendants down to a depth.
func freeze(pids []int, depth int) (thaw func()) {
	var children []int
	for _, pid := range pids {
		_ = unix.Kill(pid, unix.SIGSTOP)
		lists, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/children", pid))
		for _, path := range lists {
			list, _ := os.ReadFile(path) // A thread that has gone has no children.
			for field := range strings.FieldsSeq(string(list)) {
				if child, err := strconv.Atoi(field); err == nil {
					children = append(children, child)
				}
			}
		}
	}
	thawChildren := func() {}
	if depth > 0 {
		thawChildren = freeze(children, depth-1)
	}
	return func() {
		thawChildren()
		for _, pid := range pids {
			_ = unix.Kill(pid, unix.SIGCONT)
		}
	}
}

// cost compares the processor time of a turn, the bots' and the keepers'
// included, with that under another build of gavel.
func (b *bench) cost() error {
	if b.release == "" {
		return errors.New("this row needs -release, the gavel binary to compare with")
	}
	board := filepath.Join(b.dir, "long.json")
	if err := writeLongMap(board); err != nil {
		return err
	}
	turn := func(gavel string, flags []string) func() (float64, error) {
		return func() (float64, error) {
			u, err := b.timed(nil, slices.Concat([]string{gavel, "play", "--game", "punter", "--map", board, "--out", b.output()}, flags, b.instantPair())...)
			return micros(u.cpu) / longTurns, err
		}
	}
	for _, flags := range [][]string{nil, {"--sandbox"}} {
		both, err := medians(turn(b.program("gavel"), flags), turn(b.release, flags))
		if err != nil {
			return err
		}
		atMost(figure{strings.Join(append([]string{"a turn"}, flags...), " with "), both[0], "µs"}, figure{"under the other build", both[1], "µs"}, 1.03)
	}
	return nil
}

// longTurns is the length of a game on the map of writeLongMap.
const longTurns = 10_000

// writeLongMap writes a Lambda Punter map that is one long path.
func writeLongMap(path string) error {
	var sites, rivers strings.Builder
	sites.WriteString(`{"id":0}`)
	for n := 1; n <= longTurns; n++ {
		fmt.Fprintf(&sites, `,{"id":%d}`, n)
		fmt.Fprintf(&rivers, `,{"source":%d,"target":%d}`, n-1, n)
	}
	return os.WriteFile(path, fmt.Appendf(nil, `{"sites":[%s],"rivers":[%s],"mines":[0]}`, &sites, rivers.String()[1:]), 0o644)
}
