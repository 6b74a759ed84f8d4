package sandbox

import (
	"encoding/binary"
	"fmt"
	"strconv"

	"golang.org/x/sys/unix"
)

// wardenPath is where this executable is in the sandbox. Started by that name,
// it acts as the warden.
const wardenPath = "/.gavel/warden"

// The warden's descriptors. Its first three, which bubblewrap keeps open too,
// are a socket to the judge. The bot's standard files come next.
const (
	reportFile = 1
	botFiles   = 3
)

// A report is a zero byte, a kind and a value. Any other message on the
// socket is bubblewrap's or the warden's account of a failure.
const (
	reportBorn    = iota + 1 // sent by the bot's process, so that its id comes along
	reportStarted            // the errno, if the program could not be run
	reportMemory
	reportEnded // the wait status

	reportSize = 6
)

func encodeReport(kind byte, value uint32) []byte {
	return binary.LittleEndian.AppendUint32([]byte{0, kind}, value)
}

func report(kind byte, value uint32) {
	// If the judge has gone, its keeper is about to kill the sandbox.
	_, _ = unix.Write(reportFile, encodeReport(kind, value))
}

// orders are what the warden is told, in its arguments. A descriptor of 0 is none.
type orders struct {
	cpu int
	// watch is the memory limit, if the warden must enforce it.
	watch int64
	// signalled is set if the pause is a signal.
	signalled bool
	// demote makes the bot run as nobody, and readAll lets it read private
	// files even so.
	demote, readAll bool

	cgroupV2  int    // the cgroup's folder
	cgroupsV1 [3]int // each one's tasks file

	env     []string
	program Program
}

func (o *orders) encode() []string {
	numbers := fmt.Sprintln(o.cpu, o.watch, o.signalled, o.demote, o.readAll, o.cgroupV2, o.cgroupsV1[0], o.cgroupsV1[1], o.cgroupsV1[2])
	args := append([]string{numbers, o.program.Path, o.program.Dir, strconv.Itoa(len(o.env))}, o.env...)
	return append(args, o.program.Args...)
}

func decodeOrders(args []string) (o orders, err error) {
	const fixed = 4
	if len(args) < fixed {
		return o, unix.EINVAL
	}
	n, err := strconv.Atoi(args[fixed-1])
	if err != nil || n < 0 || n > len(args)-fixed {
		return o, unix.EINVAL
	}
	o.env = args[fixed : fixed+n]
	o.program = Program{Path: args[1], Dir: args[2], Args: args[fixed+n:]}
	_, err = fmt.Sscan(args[0], &o.cpu, &o.watch, &o.signalled, &o.demote, &o.readAll, &o.cgroupV2, &o.cgroupsV1[0], &o.cgroupsV1[1], &o.cgroupsV1[2])
	return o, err
}
