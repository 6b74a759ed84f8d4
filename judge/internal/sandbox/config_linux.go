package sandbox

import (
	"fmt"
	"reflect"
	"strconv"

	"golang.org/x/sys/unix"
)

// wardenPath is where this executable is in the sandbox. Started by that name,
// it acts as the warden.
const wardenPath = "/.gavel/warden"

// A wardenConfig is what the warden is told, in its arguments. A descriptor of 0 is none.
type wardenConfig struct {
	// watchedMemory is the memory limit, if the warden must enforce it.
	watchedMemory int64
	// pauseBySignal is set if the pause is a signal.
	pauseBySignal bool
	// asNobody makes the bot run as nobody, and readAll lets it read private
	// files even so.
	asNobody, readAll bool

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
func (config *wardenConfig) numbers() []any {
	return []any{
		&config.watchedMemory, &config.pauseBySignal, &config.asNobody, &config.readAll, &config.cgroupV2, &config.cgroupsV1[0], &config.cgroupsV1[1], &config.cgroupsV1[2],
		&config.workspace, &config.workspaceSize,
	}
}

func (config *wardenConfig) lists() []*[]string {
	return []*[]string{&config.writable, &config.env, &config.program.Args}
}

func (config *wardenConfig) encode() []string {
	args := []string{"", config.program.Path, config.program.Dir, config.workspacePath}
	for _, number := range config.numbers() {
		args[0] += fmt.Sprint(reflect.ValueOf(number).Elem(), " ")
	}
	for _, list := range config.lists() {
		args = append(append(args, strconv.Itoa(len(*list))), *list...)
	}
	return args
}

func decodeConfig(args []string) (config wardenConfig, err error) {
	const fixed = 4
	if len(args) < fixed {
		return config, unix.EINVAL
	}
	config.program.Path, config.program.Dir, config.workspacePath = args[1], args[2], args[3]
	rest := args[fixed:]
	for _, list := range config.lists() {
		if len(rest) == 0 {
			return config, unix.EINVAL
		}
		n, err := strconv.Atoi(rest[0])
		if err != nil || n < 0 || n >= len(rest) {
			return config, unix.EINVAL
		}
		*list, rest = rest[1:1+n], rest[1+n:]
	}
	_, err = fmt.Sscan(args[0], config.numbers()...)
	return config, err
}
