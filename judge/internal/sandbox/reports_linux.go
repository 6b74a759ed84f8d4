package sandbox

import (
	"encoding/binary"
	"errors"
	"fmt"
	"strconv"
	"unsafe"

	"golang.org/x/sys/unix"
)

// The warden's descriptors. Its first three, which bubblewrap keeps open too,
// are a socket to the judge. The bot's standard files come next.
const (
	reportFile = 1
	botFiles   = 3
)

// A report is a zero byte, a kind and a value. Any other message on the
// socket is bubblewrap's or the warden's account of a failure.
const (
	reportBorn    = iota + 1 // sent by the bot's process, so that its id comes along; it then waits to be told its cores
	reportStarted            // the errno, if the program could not be run
	reportMemory
	reportUnsaved // the errno, if the workspace could not be saved
	reportWritten // when asked, 1 if the bot has changed a writable folder
	reportEnded   // the wait status

	reportSize = 6
)

func encodeReport(kind byte, value uint32) []byte {
	return binary.LittleEndian.AppendUint32([]byte{0, kind}, value)
}

func report(kind byte, value uint32) {
	// If the judge has gone, its keeper is about to kill the sandbox.
	_, _ = unix.Write(reportFile, encodeReport(kind, value))
}

// Launched lets go of the files of a Launch that has been started. The sandbox
// then gets ready by itself, but runs nothing of the program.
func (c *Cell) Launched() {
	closeAll(c.passed...)
	c.passed = nil
}

// Start has the program run on one processor, or on AnyCPU, and returns its id
// outside the sandbox. That is also the id of the process group that it cannot leave.
func (c *Cell) Start(cpu int) (pid int, err error) {
	var cores unix.CPUSet
	if cpu != AnyCPU {
		cores.Set(cpu)
	} else if err := unix.SchedGetaffinity(0, &cores); err != nil {
		return 0, fmt.Errorf("cannot list the cores: %w", err)
	}
	var complaint []byte
	for {
		message, sender := c.receive(0)
		switch kind, value := decodeReport(message); {
		case len(message) == 0:
			return 0, diagnose(c.bubblewrap, string(complaint))
		case kind == reportBorn:
			pid = sender
			// Should the whole machine run short, the kernel is to kill bots first.
			_ = set("/proc/"+strconv.Itoa(pid), "oom_score_adj", "1000")
			// If nobody is left to hear this, the next message says why.
			_ = unix.Sendto(c.socket, unsafe.Slice((*byte)(unsafe.Pointer(&cores)), unsafe.Sizeof(cores)), unix.MSG_NOSIGNAL, nil)
		case kind == reportStarted && value != 0:
			return 0, &ExecError{unix.Errno(value)}
		case kind == reportStarted && pid > 0:
			return pid, nil
		default:
			complaint = append(complaint, message...)
		}
	}
}

// receive returns the next message and its sender, or nothing.
func (c *Cell) receive(flags int) (message []byte, sender int) {
	message, control := make([]byte, 1024), make([]byte, unix.CmsgSpace(unix.SizeofUcred))
	for {
		n, controlSize, _, _, err := unix.Recvmsg(c.socket, message, control, flags)
		if errors.Is(err, unix.EINTR) {
			continue
		}
		if err != nil {
			return nil, 0
		}
		if parts, _ := unix.ParseSocketControlMessage(control[:controlSize]); len(parts) > 0 {
			if credentials, err := unix.ParseUnixCredentials(&parts[0]); err == nil {
				sender = int(credentials.Pid)
			}
		}
		return message[:n], sender
	}
}

func decodeReport(message []byte) (kind byte, value uint32) {
	if len(message) != reportSize || message[0] != 0 {
		return 0, 0
	}
	return message[1], binary.LittleEndian.Uint32(message[2:])
}

// readReports takes in the warden's reports so far.
func (c *Cell) readReports() {
	for {
		var message [reportSize + 1]byte
		n, _, _ := unix.Recvfrom(c.socket, message[:], unix.MSG_DONTWAIT)
		if n <= 0 {
			return
		}
		c.note(decodeReport(message[:n]))
	}
}

func (c *Cell) note(kind byte, value uint32) {
	switch kind {
	case reportMemory:
		c.overMemory = true
	case reportUnsaved:
		c.unsaved = unix.Errno(value)
	case reportEnded:
		c.status, c.ended = value, true
	}
}
