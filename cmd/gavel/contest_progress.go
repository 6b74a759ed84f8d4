package main

import (
	"cmp"
	"fmt"
	"math"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/sourcegraph/conc"
	"golang.org/x/term"

	"github.com/gavel-judge/gavel/internal/text"
	"github.com/gavel-judge/gavel/judge/contest"
	"github.com/gavel-judge/gavel/judge/rating"
)

// How often progress is shown, on a terminal and in a log.
const (
	redrawEvery = 200 * time.Millisecond
	logEvery    = 30 * time.Second
)

const clearLine = "\r\x1b[K"

// A progressBar shows a run on stderr. It draws on a goroutine of its own, so
// that the time left keeps moving and a slow terminal holds up no game.
type progressBar struct {
	folder *contest.Folder
	limit  time.Duration
	live   bool

	started bool
	began   time.Time
	before  int
	stop    chan struct{}
	drawer  conc.WaitGroup

	mu  sync.Mutex
	now contest.Progress
}

func newProgressBar(folder *contest.Folder, limit time.Duration) *progressBar {
	return &progressBar{folder: folder, limit: limit, live: takesEscapes(os.Stderr), stop: make(chan struct{})}
}

func (b *progressBar) update(p contest.Progress) {
	b.mu.Lock()
	b.now = p
	b.mu.Unlock()
	if b.started {
		return
	}
	b.started, b.began, b.before = true, time.Now(), p.Done
	if p.Done == p.Planned && p.Planned > 0 {
		progressf("%s is finished: %s; seed %d", b.folder.Dir, b.folder.Summary(), b.folder.Spec.Seed)
		return
	}
	if p.Test != nil && (p.Test.Verdict != rating.Undecided || p.Test.Stalled) {
		progressf("%s is finished: the test stopped it after %s; seed %d", b.folder.Dir, text.Count(p.Done, "game"), b.folder.Spec.Seed)
		return
	}
	progressf("Playing %s; seed %d, into %s", b.folder.Summary(), b.folder.Spec.Seed, b.folder.Dir)
	if p.Done > 0 {
		progressf("Resuming after %s", text.Count(p.Done, "finished game"))
	}
	if warning := b.folder.Coverage(); warning != "" {
		notice("warning: %s", warning)
	}
	b.drawer.Go(b.draw)
}

func (b *progressBar) draw() {
	every := logEvery
	if b.live {
		every = redrawEvery
	}
	ticker := time.NewTicker(every)
	defer ticker.Stop()
	for {
		select {
		case <-b.stop:
			return
		case <-ticker.C:
		}
		b.mu.Lock()
		now := b.now
		b.mu.Unlock()
		share, words := b.describe(now, time.Since(b.began))
		if !b.live {
			progressf("%s", words)
			continue
		}
		width, _, err := term.GetSize(int(os.Stderr.Fd()))
		if err != nil || width == 0 {
			width = 80
		}
		// The cursor goes back, so that anyone else's line replaces this one.
		fmt.Fprint(os.Stderr, clearLine+barLine(share, words, width)+"\r")
	}
}

// describe returns how much of the run is over, and says so in ASCII.
func (b *progressBar) describe(p contest.Progress, elapsed time.Duration) (share float64, words string) {
	words = fmt.Sprintf("%s/%s games", text.Number(p.Done), text.Number(p.Planned))
	if b.folder.OpenEnded() {
		words = text.Count(p.Done, "game")
	}
	if p.Planned == 0 {
		return float64(elapsed) / float64(cmp.Or(b.limit, math.MaxInt64)), text.Count(p.Done, "game") + "; Ctrl-C stops"
	}
	if t := p.Test; t != nil {
		return max(t.LLR/t.Upper, t.LLR/t.Lower), fmt.Sprintf("%s, LLR %.2f of (%.2f, %.2f)", words, t.LLR, t.Lower, t.Upper)
	}
	share = float64(p.Done) / float64(p.Planned)
	if played := p.Done - b.before; played > 0 {
		left := time.Duration(min(float64(elapsed)/float64(played)*float64(p.Planned-p.Done), float64(1e5*time.Hour)))
		if b.limit > 0 && b.limit-elapsed < left {
			left, share = max(0, b.limit-elapsed), float64(elapsed)/float64(b.limit)
		}
		words += fmt.Sprintf(", %v left", left.Round(time.Second))
	}
	return share, words
}

// barLine never reaches the last column, where a terminal would wrap.
func barLine(share float64, words string, width int) string {
	const longest, shortest = 30, 5
	length := min(longest, width-len(words)-len("[]  "))
	if length < shortest {
		return words[:min(len(words), width-1)]
	}
	filled := int(min(max(share, 0), 1) * float64(length))
	return "[" + strings.Repeat("#", filled) + strings.Repeat(".", length-filled) + "] " + words
}

func (b *progressBar) wipe() {
	if b.live && b.started {
		fmt.Fprint(os.Stderr, clearLine)
	}
}

func (b *progressBar) notice(sentence string) {
	b.wipe()
	notice("%s", sentence)
}

func (b *progressBar) close() {
	close(b.stop)
	b.drawer.Wait()
	b.wipe()
}
