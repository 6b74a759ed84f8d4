//go:build unix

package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/gavel-judge/gavel/internal/testenv"
	"github.com/gavel-judge/gavel/internal/text"
	"github.com/gavel-judge/gavel/judge"
	"github.com/gavel-judge/gavel/judge/bot"
	"github.com/gavel-judge/gavel/judge/contest"
)

// held is what this process holds, which only it can count in full.
type held struct{ goroutines, descriptors, children int }

func heldNow() held {
	f := footprintOf(os.Getpid())
	return held{runtime.NumGoroutine(), f.descriptors, f.children}
}

func (h held) most(other held) held {
	return held{max(h.goroutines, other.goroutines), max(h.descriptors, other.descriptors), max(h.children, other.children)}
}

func (h held) String() string {
	return fmt.Sprintf("%d goroutines, %d descriptors, %d child processes", h.goroutines, h.descriptors, h.children)
}

// runHere plays a contest in this process, and reports what it held on the
// way and what it left behind.
func (b *bench) runHere(specs []string, games int, limit time.Duration) (*contest.Standings, error) {
	bots, err := bot.ParseAll(specs, b.dir, "voronoi")
	if err != nil {
		return nil, err
	}
	settings, _, err := judge.Options{}.Settings(bots)
	if err != nil {
		return nil, err
	}
	folder, err := contest.Create(b.output(), contest.Spec{Seed: 1, Settings: settings, Games: games, Entrants: bots})
	if err != nil {
		return nil, err
	}
	var samples []held
	before, last := heldNow(), time.Now()
	err = folder.Run(context.Background(), contest.Options{Jobs: cores(), Time: limit, Progress: func(contest.Progress) {
		if time.Since(last) > 100*time.Millisecond {
			samples, last = append(samples, heldNow()), time.Now()
		}
	}})
	if err != nil {
		return nil, err
	}
	var halves [2]held
	for i, sample := range samples {
		halves[2*i/len(samples)] = halves[2*i/len(samples)].most(sample)
	}
	// A goroutine that has been waited for may take a moment more to end.
	time.Sleep(100 * time.Millisecond)
	after := heldNow()
	fmt.Printf("  at most, in the first half: %s\n  at most, in the second half: %s\n  before: %s\n  after: %s\n    target nothing left: %s\n",
		halves[0], halves[1], before, after, verdict(after.most(before) == before))
	return folder.Standings()
}

func (b *bench) goroutines() error {
	games := b.scaled(100_000)
	fmt.Printf("  a contest of %d games in this process:\n", games)
	_, err := b.runHere(b.instantPair(), games, 0)
	return err
}

func (b *bench) soak() error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	pids := filepath.Join(b.dir, "pids")
	honest := []string{"random", "greedy", "gain"}
	specs := slices.Clone(honest)
	for name, script := range map[string]string{
		"careful":  "turn:spin=20 turn6:spin=380 turn7:spin=380",
		"late":     "turn4:spin=600 turn5:spin=600",
		"crasher":  "turn2:exit=1 turn3:kill turn8:close turn9:close",
		"forker":   "fresh turn:child=" + pids + " turn6:exit=0 turn7:hang",
		"spinner":  "setup:busy",
		"noisy":    "turn:noise=3000000 turn4:endless turn5:endless",
		"garbled":  "turn2:say={oops turn3:say={ turn:twice",
		"lingerer": "fresh start:pid=" + pids + " end:busy eof:hang",
		"dead":     "start:exit=2",
	} {
		specs = append(specs, fmt.Sprintf("%s=%s testbot %s", name, text.Shell(self), script))
	}
	slices.Sort(specs)
	standings, err := b.runHere(specs, 10_000, time.Duration(b.scale*float64(10*time.Minute)))
	if err != nil {
		return err
	}
	var wronged, faults int
	for _, r := range standings.Rows {
		if faults += r.Faults; slices.Contains(honest, r.Name) || r.Name == "careful" {
			wronged += r.Faults
		}
	}
	started := testenv.PIDs(pids)
	if faults == 0 || len(started) == 0 {
		return errors.New("no bot misbehaved")
	}
	// Ids come round again in ten minutes, so a live one must also be the same program.
	alive := slices.DeleteFunc(slices.Clone(started), func(pid int) bool {
		command, _ := os.ReadFile(fmt.Sprintf("/proc/%d/cmdline", pid))
		return !strings.HasPrefix(string(command), "sleep\x001200") && !strings.HasPrefix(string(command), self+"\x00testbot")
	})
	under(figure{fmt.Sprintf("honest bots' share of %d faults in %d games", faults, standings.Games), float64(wronged), "faults"}, 1)
	under(figure{fmt.Sprintf("alive of %d processes that tried to stay", len(started)), float64(len(alive)), "processes"}, 1)
	under(figure{"peak memory", footprintOf(os.Getpid()).peakMiB, "MiB"}, 100)
	return nil
}
