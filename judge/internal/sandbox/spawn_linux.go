package sandbox

import (
	"fmt"
	"runtime"
	"slices"
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"
)

// A spawn is the system calls that turn a fork of the warden into the bot.
// syscall.ForkExec cannot set limits or a filter on the child alone, and a
// forked Go process can run no ordinary code, so they are worked out beforehand.
type spawn struct {
	steps []step
	pins  runtime.Pinner
	// firstBotStep is the first step whose failure is the bot's, not the sandbox's.
	firstBotStep int
}

type step struct {
	what string
	call uintptr
	args [5]uintptr
}

// A failure is what the child writes to its parent in place of running.
type failure struct{ step, errno uintptr }

// cloneArgs is the kernel's struct clone_args.
type cloneArgs struct {
	flags      uint64
	_          [3]uint64
	exitSignal uint64
	_          [5]uint64
	cgroup     uint64
}

func (s *spawn) add(what string, call uintptr, args ...uintptr) {
	next := step{what: what, call: call}
	copy(next.args[:], args)
	s.steps = append(s.steps, next)
}

// pin returns an address that stays good for as long as the spawn does.
func pin[T any](s *spawn, value *T) uintptr {
	s.pins.Pin(value)
	return uintptr(unsafe.Pointer(value))
}

func (s *spawn) text(text string) uintptr { return pin(s, &append([]byte(text), 0)[0]) }

func (s *spawn) texts(texts []string) uintptr {
	list := make([]uintptr, len(texts)+1)
	for i, text := range texts {
		list[i] = s.text(text)
	}
	return pin(s, &list[0])
}

func planSpawn(config *wardenConfig, timers bool) *spawn {
	s := &spawn{}
	for _, fd := range config.cgroupsV1 {
		if fd != 0 {
			s.add("join a cgroup", unix.SYS_WRITE, uintptr(fd), s.text("0"), 1)
		}
	}
	s.add("make a process group", unix.SYS_SETPGID, 0, 0)
	s.add("report", unix.SYS_WRITE, reportFile, pin(s, &encodeReport(reportBorn, 0)[0]), reportSize)
	s.limit(unix.RLIMIT_NPROC, maxTasks)
	s.limit(unix.RLIMIT_NOFILE, maxFiles)
	s.limit(unix.RLIMIT_SIGPENDING, 1024)
	s.limit(unix.RLIMIT_RTPRIO, 0)
	s.limit(unix.RLIMIT_NICE, 0)
	// A limit of 1, unlike 0, also stops a dump to the system's crash handler.
	s.limit(unix.RLIMIT_CORE, 1)
	if config.asNobody {
		s.becomeNobody(config.readAll)
	}
	// All up to here can be done long before the bot is wanted.
	cores := pin(s, new(unix.CPUSet))
	s.add("wait for the judge", unix.SYS_READ, reportFile, cores, unsafe.Sizeof(unix.CPUSet{}))
	s.add("keep to its core", unix.SYS_SCHED_SETAFFINITY, 0, unsafe.Sizeof(unix.CPUSet{}), cores)
	for fd := range uintptr(3) {
		s.add("take its pipes", unix.SYS_DUP3, botFiles+fd, fd, 0)
	}
	filter := rulesFor(config, timers).assemble()
	pin(s, &filter[0])
	s.add("give up privileges", unix.SYS_PRCTL, unix.PR_SET_NO_NEW_PRIVS, 1)
	s.add("load the seccomp filter", unix.SYS_PRCTL, unix.PR_SET_SECCOMP, unix.SECCOMP_MODE_FILTER, pin(s, &unix.SockFprog{Len: uint16(len(filter)), Filter: &filter[0]}))
	s.firstBotStep = len(s.steps)
	s.add("enter its folder", unix.SYS_CHDIR, s.text(config.program.Dir))
	s.add("start", unix.SYS_EXECVE, s.text(config.program.Path), s.texts(config.program.Args), s.texts(config.env))
	return s
}

func (s *spawn) limit(resource int, most uint64) {
	var present unix.Rlimit
	if unix.Getrlimit(resource, &present) == nil {
		most = min(most, present.Max)
	}
	s.add("set a resource limit", unix.SYS_PRLIMIT64, 0, uintptr(resource), pin(s, &unix.Rlimit{Cur: most, Max: most}))
}

// becomeNobody makes the bot nobody. With readAll it keeps the right to override
// permissions, which lets it write nothing more, since all that is real is read-only.
func (s *spawn) becomeNobody(readAll bool) {
	const what = "become the user nobody"
	s.add(what, unix.SYS_PRCTL, unix.PR_SET_KEEPCAPS, 1)
	s.add(what, unix.SYS_SETGROUPS, 0, 0)
	s.add(what, unix.SYS_SETRESGID, nobody, nobody, nobody)
	s.add(what, unix.SYS_SETRESUID, nobody, nobody, nobody)
	kept := new([2]unix.CapUserData)
	if readAll {
		const override = 1 << unix.CAP_DAC_OVERRIDE
		kept[0] = unix.CapUserData{Effective: override, Permitted: override, Inheritable: override}
	}
	s.add(what, unix.SYS_CAPSET, pin(s, &unix.CapUserHeader{Version: unix.LINUX_CAPABILITY_VERSION_3}), pin(s, kept))
	if readAll {
		s.add(what, unix.SYS_PRCTL, unix.PR_CAP_AMBIENT, unix.PR_CAP_AMBIENT_RAISE, unix.CAP_DAC_OVERRIDE)
	}
}

// start forks and takes the steps, in the v2 cgroup if there is one. A program
// that the kernel will not run gives an *ExecError.
func (s *spawn) start(cgroup int) (int, error) {
	var pipe [2]int
	if err := unix.Pipe2(pipe[:], unix.O_CLOEXEC); err != nil {
		return 0, err
	}
	defer closeAll(pipe[0])
	pid, err := s.fork(cgroup, uintptr(pipe[1]))
	closeAll(pipe[1])
	if err != nil {
		return 0, fmt.Errorf("cannot fork: %w", err)
	}
	var failed failure
	if n, _ := unix.Read(pipe[0], unsafe.Slice((*byte)(unsafe.Pointer(&failed)), unsafe.Sizeof(failed))); n <= 0 {
		return pid, nil
	}
	_, _ = unix.Wait4(pid, nil, 0, nil)
	if int(failed.step) >= s.firstBotStep {
		return 0, &ExecError{unix.Errno(failed.errno)}
	}
	return 0, fmt.Errorf("the bot's process cannot %s: %w", s.steps[failed.step].what, unix.Errno(failed.errno))
}

func (s *spawn) fork(cgroup int, pipe uintptr) (int, error) {
	if cgroup != 0 {
		// Being born in a cgroup takes milliseconds less than moving to it.
		args := &cloneArgs{flags: unix.CLONE_INTO_CGROUP, exitSignal: uint64(unix.SIGCHLD), cgroup: uint64(cgroup)}
		if pid, errno := forkAndStep(unix.SYS_CLONE3, pin(s, args), unsafe.Sizeof(*args), s.steps, pipe); errno == 0 {
			return int(pid), nil
		}
		// Containers often deny clone3.
		fd, err := unix.Openat(cgroup, "cgroup.procs", unix.O_WRONLY|unix.O_CLOEXEC, 0)
		if err != nil {
			return 0, err
		}
		defer closeAll(fd)
		s.steps = slices.Insert(s.steps, 0, step{"join a cgroup", unix.SYS_WRITE, [5]uintptr{uintptr(fd), s.text("0"), 1}})
		s.firstBotStep++
	}
	pid, errno := forkAndStep(unix.SYS_CLONE, uintptr(unix.SIGCHLD), 0, s.steps, pipe)
	if errno != 0 {
		return 0, errno
	}
	return int(pid), nil
}

// forkAndStep returns only in the parent. The child has no runtime behind it,
// so nothing here may allocate, grow the stack or be instrumented.
//
//go:nosplit
//go:norace
//go:nocheckptr
func forkAndStep(clone, arg, size uintptr, steps []step, pipe uintptr) (uintptr, syscall.Errno) {
	pid, _, errno := syscall.RawSyscall6(clone, arg, size, 0, 0, 0, 0)
	if pid != 0 || errno != 0 {
		return pid, errno
	}
	var failed failure
	for i := 0; i < len(steps) && errno == 0; i++ {
		s := &steps[i]
		_, _, errno = syscall.RawSyscall6(s.call, s.args[0], s.args[1], s.args[2], s.args[3], s.args[4], 0)
		failed = failure{uintptr(i), uintptr(errno)}
	}
	_, _, _ = syscall.RawSyscall6(unix.SYS_WRITE, pipe, uintptr(unsafe.Pointer(&failed)), unsafe.Sizeof(failed), 0, 0, 0)
	for {
		_, _, _ = syscall.RawSyscall6(unix.SYS_EXIT_GROUP, 1, 0, 0, 0, 0, 0)
	}
}
