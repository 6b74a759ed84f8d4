package process

import (
	"bytes"
	"fmt"
	"os"
	"strconv"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"
)

const boardSize = int(unsafe.Sizeof(board{}))

// shareBoard gives k a board, and returns the file that holds it. Where the
// kernel refuses that, the file is closed and k is no witness.
func (k *keeper) shareBoard() (file int) {
	k.board = new(board)
	file, err := unix.MemfdCreate("gavel-clock", unix.MFD_CLOEXEC)
	if err != nil {
		return closed
	}
	if unix.Ftruncate(file, int64(boardSize)) == nil {
		if b := mapBoard(file); b != nil {
			k.board, k.witnesses = b, true
			return file
		}
	}
	_ = unix.Close(file)
	return closed
}

func mapBoard(file int) *board {
	page, err := unix.MmapPtr(file, 0, nil, uintptr(boardSize), unix.PROT_READ|unix.PROT_WRITE, unix.MAP_SHARED)
	if err != nil {
		return nil
	}
	return (*board)(page)
}

func (k *keeper) dropBoard() {
	if k.witnesses {
		_ = unix.MunmapPtr(unsafe.Pointer(k.board), uintptr(boardSize))
	}
	k.board, k.witnesses = new(board), false
}

// A witness is the keeper's side of its board.
type witness struct {
	board     *board // nil if it has none
	schedstat int

	woke, due time.Duration // its last wake, and its next
	queued    time.Duration // how long it had waited for a core by then, in all
	awake     time.Duration // since when it has missed nothing
}

func newWitness() *witness {
	w := &witness{board: mapBoard(keeperBoard), woke: now()}
	_ = unix.Close(keeperBoard)
	w.schedstat, _ = unix.Open("/proc/thread-self/schedstat", unix.O_RDONLY|unix.O_CLOEXEC, 0)
	return w
}

// look is called whenever the keeper wakes, with its bot or 0. It returns how
// long the keeper may sleep, or a negative time for as long as it likes.
func (w *witness) look(bot int) time.Duration {
	b := w.board
	if b == nil {
		return -1
	}
	at, before := now(), w.woke
	if w.woke = at; w.stoodStill(at - w.due) {
		w.awake = at
	}
	b.pauseIfResting(bot, at)
	// It wakes at least once in each limit, so that no deadline comes unforeseen.
	sleep := longestLook
	if limit := load(&b.limit); limit > 0 {
		sleep = min(max(limit/2, shortestLook), longestLook)
	}
	switch phase, looked := b.phase.Load(), load(&b.looked); {
	case phase == idle && bot == 0:
		sleep = -1
	case phase == idle:
	case at < load(&b.due):
		sleep = min(sleep, max(0, looked+load(&b.left)-at))
	default:
		if left := w.testify(bot, phase, looked, before); left > 0 {
			// Looking more often would use up its share of a busy core, and make it late at the deadline.
			sleep = min(sleep, left, max((at-looked)/100, tolerance))
		}
	}
	w.due = at + sleep
	return sleep
}

// stoodStill reports whether a wake that came this late shows a stall, rather
// than a wait for a core.
func (w *witness) stoodStill(late time.Duration) bool {
	var stat [64]byte
	before := w.queued
	n, _ := unix.Pread(w.schedstat, stat[:], 0)
	if fields := bytes.Fields(stat[:max(n, 0)]); len(fields) > 1 {
		queued, _ := strconv.ParseInt(string(fields[1]), 10, 64)
		w.queued = time.Duration(queued)
	}
	if w.queued == 0 {
		// This kernel does not count the wait.
		return late > longestQueue
	}
	return late-min(w.queued-before, longestQueue) > tolerance
}

// testify brings the board up to date with what has happened since the wake
// before, and returns how long the bot has left.
func (w *witness) testify(bot int, phase int64, looked, before time.Duration) time.Duration {
	b := w.board
	if load(&b.about) != looked {
		b.about.Store(0)
		b.asOf.Store(0)
		b.ran.Store(0)
		b.output.Store(0)
		// The clock has been running since the look, and through any wakes after it.
		before = looked
	}
	ran, left := load(&b.ran), load(&b.left)
	if ran < left {
		output, outputFull := w.pipe(Stdout)
		_, logFull := w.pipe(Stderr)
		held := bot == 0 || phase == feeding || outputFull || logFull || isStopped(bot)
		if phase == resuming && !held {
			// A frozen bot looks like one that sleeps, but has not read the request.
			unread, _ := w.pipe(Stdin)
			held = unread > 0
		}
		if !held {
			ran += max(0, w.woke-max(before, w.awake))
		}
		if int64(output) != b.output.Load() {
			b.ranToOutput.Store(int64(min(ran, left)))
			b.missedToOutput.Store(int64(w.woke - looked - ran))
			b.output.Store(int64(output))
		}
		b.ran.Store(int64(ran))
	}
	b.asOf.Store(int64(w.woke))
	b.about.Store(int64(looked))
	return left - ran
}

// pipe returns how many bytes are in one of the bot's pipes, and whether it is
// full. It borrows the judge's end: one of its own would keep the pipe open.
func (w *witness) pipe(stream Stream) (size int, full bool) {
	fd, err := unix.Open(fmt.Sprintf("/proc/%d/fd/%d", os.Getppid(), w.board.pipes[stream].Load()), unix.O_WRONLY|unix.O_NONBLOCK|unix.O_NOCTTY|unix.O_CLOEXEC, 0)
	if err != nil {
		return 0, false
	}
	defer unix.Close(fd)
	ready, err := poll([]unix.PollFd{{Fd: int32(fd), Events: unix.POLLOUT}}, 0)
	return bytesInPipe(fd), ready == 0 && err == nil
}

func isStopped(pid int) bool {
	fields := statusFields("/proc/" + strconv.Itoa(pid))
	return len(fields) > 0 && (fields[0] == "T" || fields[0] == "t")
}
