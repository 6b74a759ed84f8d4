//go:build unix

package process

import (
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// The judge and a keeper share a socket. An order is a kind, a length and
// that many bytes; a report is a kind and a value.
const (
	orderStart       = iota + 1 // with the program's files attached
	orderStartMapped            // the same, with sandbox.MapIDs
	orderKill
	orderMind // the cgroups to remove if the judge dies
	orderLook // bring the board up to date

	reportStarted // the pid
	reportRefused // the errno
	reportGone    // the bot's wait status; its whole tree is dead

	frameSize = 8
	maxFiles  = 16
)

// keeperName is the argv[0] that makes this executable act as a keeper.
const keeperName = "gavel-keeper"

// keeperPatience is how long a keeper may take to report. It is long because
// a keeper is slow only when the whole machine is.
const keeperPatience = 30 * time.Second

var errKeeperLost = errors.New("the process that watches over a bot has died: see whether the machine is short of memory, or something else killed it")

// A keeper is the judge's handle on a keeper process.
type keeper struct {
	pid    int
	socket int
	lost   bool
	status unix.WaitStatus // once it is closed

	board     *board
	witnesses bool // it shares the board
}

func newKeeper() (*keeper, error) {
	// A Go program that cannot make a thread dies, and that goes for the judge too.
	if err := checkRoom(roomToStart); err != nil {
		return nil, err
	}
	self, err := Self()
	if err != nil {
		return nil, err
	}
	ends, err := socketPair()
	if err != nil {
		return nil, fmt.Errorf("cannot make a socket for a keeper: %w", err)
	}
	defer closeAll(ends[1:])
	// It must not hold the judge's stdout, or a reader of that would wait for it.
	null, err := os.OpenFile(os.DevNull, os.O_RDWR, 0)
	if err != nil {
		closeAll(ends[:1])
		return nil, err
	}
	defer null.Close()
	k := &keeper{socket: ends[0]}
	files := []uintptr{null.Fd(), null.Fd(), null.Fd(), uintptr(ends[1]), null.Fd()}
	if board := k.shareBoard(); board != closed {
		defer unix.Close(board)
		files[len(files)-1] = uintptr(board)
	}
	k.pid, err = syscall.ForkExec(self, []string{keeperName}, &syscall.ProcAttr{
		Env:   []string{"GOMAXPROCS=2", "GORACE=atexit_sleep_ms=0"},
		Files: files,
		// Its own group keeps Ctrl-C, and a kill of the judge's group, from it.
		Sys: &syscall.SysProcAttr{Setpgid: true},
	})
	if err != nil {
		closeAll(ends[:1])
		k.dropBoard()
		return nil, fmt.Errorf("cannot start a keeper process: %w", err)
	}
	return k, nil
}

func (k *keeper) start(order uint32, command Command, files []int) (pid int, err error) {
	k.order(order, encodeCommand(command), files)
	kind, value := k.awaitReport()
	switch {
	case k.lost:
		return 0, errKeeperLost
	case kind == reportStarted:
		return int(value), nil
	}
	return 0, startFailure(unix.Errno(value))
}

func (k *keeper) order(kind uint32, body []byte, files []int) {
	var rights []byte
	if files != nil {
		rights = unix.UnixRights(files...)
	}
	for message := append(frame(kind, uint32(len(body))), body...); len(message) > 0 && !k.lost; {
		n, err := unix.SendmsgN(k.socket, message, rights, nil, 0)
		if err == nil {
			message, rights = message[n:], nil
		}
		k.lost = err != nil && !errors.Is(err, unix.EINTR)
	}
}

func (k *keeper) awaitReport() (kind, value uint32) {
	// Counting the waits, and not reading a clock, leaves a stall out.
	const wait = 50 * time.Millisecond
	for waited := wait; !k.lost; k.lost, waited = waited > keeperPatience, waited+wait {
		fds := []unix.PollFd{{Fd: int32(k.socket), Events: unix.POLLIN}}
		if n, _ := poll(fds, wait); n > 0 {
			return k.readReport()
		}
		// A bot outside the sandbox can stop its parent.
		_ = unix.Kill(k.pid, unix.SIGCONT)
	}
	return 0, 0
}

func (k *keeper) readReport() (kind, value uint32) {
	var report [frameSize]byte
	if readFull(k.socket, report[:]) != nil {
		k.lost = true
		return 0, 0
	}
	return unframe(report[:])
}

// close ends a keeper that has no tree, or that is lost.
func (k *keeper) close() {
	k.dropBoard()
	_ = unix.Close(k.socket)
	_ = unix.Kill(k.pid, unix.SIGKILL)
	for {
		if _, err := unix.Wait4(k.pid, &k.status, 0, nil); !errors.Is(err, unix.EINTR) {
			return
		}
	}
}

func frame(kind, value uint32) []byte {
	return binary.LittleEndian.AppendUint32(binary.LittleEndian.AppendUint32(nil, kind), value)
}

func unframe(b []byte) (kind, value uint32) {
	return binary.LittleEndian.Uint32(b), binary.LittleEndian.Uint32(b[4:])
}

func encodeCommand(c Command) []byte {
	fields := append([]string{c.Path, c.Dir, strconv.Itoa(len(c.Args))}, c.Args...)
	return []byte(strings.Join(append(fields, c.Env...), "\x00"))
}

func decodeCommand(body []byte) Command {
	fields := strings.Split(string(body), "\x00")
	args, _ := strconv.Atoi(fields[2])
	return Command{Path: fields[0], Dir: fields[1], Args: fields[3 : 3+args], Env: fields[3+args:]}
}

func readFull(fd int, into []byte) error {
	for len(into) > 0 {
		n, err := unix.Read(fd, into)
		switch {
		case errors.Is(err, unix.EINTR):
		case err != nil:
			return err
		case n == 0:
			return unix.EPIPE
		default:
			into = into[n:]
		}
	}
	return nil
}

func closeAll(fds []int) {
	for _, fd := range fds {
		_ = unix.Close(fd)
	}
}
