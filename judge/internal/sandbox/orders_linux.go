package sandbox

import (
	"encoding/binary"
	"fmt"
	"reflect"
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
	reportUnsaved // the errno, if the workspace could not be saved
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

	// writable are the tmpfs folders other than scratch, in the order of originalOf.
	writable []string
	// One of them may be the workspace, of which the real folder is open.
	workspacePath string
	workspace     int
	workspaceSize int64

	env     []string
	program Program
}

// numbers are the fields that share the first argument.
func (o *orders) numbers() []any {
	return []any{
		&o.cpu, &o.watch, &o.signalled, &o.demote, &o.readAll, &o.cgroupV2, &o.cgroupsV1[0], &o.cgroupsV1[1], &o.cgroupsV1[2],
		&o.workspace, &o.workspaceSize,
	}
}

func (o *orders) lists() []*[]string { return []*[]string{&o.writable, &o.env, &o.program.Args} }

func (o *orders) encode() []string {
	args := []string{"", o.program.Path, o.program.Dir, o.workspacePath}
	for _, number := range o.numbers() {
		args[0] += fmt.Sprint(reflect.ValueOf(number).Elem(), " ")
	}
	for _, list := range o.lists() {
		args = append(append(args, strconv.Itoa(len(*list))), *list...)
	}
	return args
}

func decodeOrders(args []string) (o orders, err error) {
	const fixed = 4
	if len(args) < fixed {
		return o, unix.EINVAL
	}
	o.program.Path, o.program.Dir, o.workspacePath = args[1], args[2], args[3]
	rest := args[fixed:]
	for _, list := range o.lists() {
		if len(rest) == 0 {
			return o, unix.EINVAL
		}
		n, err := strconv.Atoi(rest[0])
		if err != nil || n < 0 || n >= len(rest) {
			return o, unix.EINVAL
		}
		*list, rest = rest[1:1+n], rest[1+n:]
	}
	_, err = fmt.Sscan(args[0], o.numbers()...)
	return o, err
}
