package sandbox

import (
	"errors"
	"fmt"
	"math"
	"os"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"
)

// The warden runs during initialisation, which skips the start-up of most
// other packages. When it exits, the kernel kills all else in the sandbox.
func init() {
	if len(os.Args) > 0 && os.Args[0] == wardenPath && os.Getpid() == 1 {
		if err := runWarden(os.Args[1:]); err != nil {
			fmt.Fprintln(os.Stderr, err)
			unix.Exit(1)
		}
		unix.Exit(0)
	}
}

// failureStatus is the wait status of an exit with 1.
const failureStatus = 1 << 8

// runWarden starts the bot, and stays until it ends.
func runWarden(args []string) error {
	config, err := decodeConfig(args)
	if err != nil {
		return err
	}
	if err := protectWarden(); err != nil {
		return err
	}
	workspace, err := fillFolders(&config)
	if err != nil {
		return err
	}
	answerWritten, err := noteFolders(config.writable)
	if err != nil {
		return err
	}
	folders, err := measureFolders(append(config.writable, scratch))
	if err != nil {
		return err
	}
	pid, err := startBot(&config)
	var refused *ExecError
	if errors.As(err, &refused) {
		report(reportStarted, uint32(refused.Errno))
		return nil
	} else if err != nil {
		return err
	}
	closeAll(botFiles, config.cgroupV2)
	if workspace == nil {
		// Otherwise the end of its output would come before its files.
		closeAll(botFiles+1, botFiles+2)
	}
	closeAll(config.cgroupsV1[:]...)
	report(reportStarted, 0)
	if len(config.writable) > 0 {
		go answerWritten()
	}
	if config.watchedMemory > 0 {
		go watchMemory(config.watchedMemory, folders)
	}
	status := reap(pid)
	if workspace != nil && status == 0 {
		if errno := saveWorkspace(workspace); errno != 0 {
			report(reportUnsaved, uint32(errno))
			status = failureStatus
		}
	}
	report(reportEnded, uint32(status))
	return nil
}

// protectWarden puts the warden and its descriptors out of the bot's reach.
func protectWarden() error {
	// Process 1 gets from its own namespace only the signals that it has a
	// handler for. The bot, too, starts with none ignored.
	const signals, maskBytes = 64, 8
	var byDefault [8]uint64
	for signal := uintptr(1); signal <= signals; signal++ {
		_, _, _ = unix.RawSyscall6(unix.SYS_RT_SIGACTION, signal, uintptr(unsafe.Pointer(&byDefault)), 0, maskBytes, 0, 0)
	}
	for fd := botFiles; fd < botFiles+3; fd++ {
		// Opening /dev/stderr opens the pipe anew, perhaps as another user.
		_ = unix.Fchmod(fd, 0o666)
	}
	if unix.CloseRange(botFiles, math.MaxInt32, unix.CLOSE_RANGE_CLOEXEC) != nil {
		return errors.New("the kernel has no close_range: it takes Linux 5.14 or later")
	}
	return unix.Prctl(unix.PR_SET_DUMPABLE, 0, 0, 0, 0)
}

func startBot(config *wardenConfig) (int, error) {
	// Initialisation keeps to the main thread, so the bot inherits its filter.
	s := planSpawn(config, config.pauseBySignal && superviseTimers())
	defer s.pins.Unpin()
	for pause := time.Millisecond; ; pause *= 2 {
		pid, err := s.start(config.cgroupV2)
		// A file that was just written is busy until every process that was
		// forked meanwhile has called exec.
		var refused *ExecError
		if !errors.As(err, &refused) || refused.Errno != unix.ETXTBSY || pause > 2*time.Second {
			return pid, err
		}
		time.Sleep(pause)
	}
}

// reap collects children until the bot has ended, or none is left.
func reap(bot int) (status unix.WaitStatus) {
	for {
		pid, err := unix.Wait4(-1, &status, unix.WALL, nil)
		if pid == bot || errors.Is(err, unix.ECHILD) {
			return status
		}
	}
}
