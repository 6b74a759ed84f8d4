package sandbox

import (
	"runtime"

	"golang.org/x/sys/unix"
)

// The filter is assembled here because the libraries that do it build their
// tables of system calls at start-up, which every bundled bot would pay for.

// Offsets in struct seccomp_data. An argument's is that of its low half, which
// is all that the kernel looks at in those that the rules test.
const (
	offsetCall = 0
	offsetArch = 4
	offsetArgs = 16
)

// x32Calls is the bit that selects amd64's second table of system calls.
const x32Calls = 0x40000000

const newNamespaces = unix.CLONE_NEWNS | unix.CLONE_NEWCGROUP | unix.CLONE_NEWUTS | unix.CLONE_NEWIPC |
	unix.CLONE_NEWUSER | unix.CLONE_NEWPID | unix.CLONE_NEWNET

// A rule makes a system call return errno if all its tests hold. With an errno
// of 0, the call does nothing and succeeds.
type rule struct {
	call  uint32
	errno unix.Errno
	tests []test
}

// askWarden, in place of an errno, leaves the call's fate to the warden.
const askWarden = ^unix.Errno(0)

func (r rule) action() uint32 {
	if r.errno == askWarden {
		return unix.SECCOMP_RET_USER_NOTIF
	}
	return unix.SECCOMP_RET_ERRNO | uint32(r.errno)
}

// A test compares the masked bits of an argument with a value.
type test struct {
	arg, mask, value uint32
	equal            bool
}

func is(arg, value uint32) test    { return test{arg, ^uint32(0), value, true} }
func isNot(arg, value uint32) test { return test{arg, ^uint32(0), value, false} }

type rules []rule

func (r *rules) deny(errno unix.Errno, calls ...uint32) {
	for _, call := range calls {
		*r = append(*r, rule{call: call, errno: errno})
	}
}

func (r *rules) denyIf(call uint32, tests ...test) { *r = append(*r, rule{call, unix.EPERM, tests}) }

// rulesFor returns the filter of a bot. With timers, the warden supervises those.
func rulesFor(config *wardenConfig, timers bool) (r rules) {
	// These take their arguments in memory, where a filter cannot look.
	// Libraries fall back on older calls when told that they do not exist.
	r.deny(unix.ENOSYS, unix.SYS_CLONE3, unix.SYS_IO_URING_SETUP, unix.SYS_IO_URING_ENTER, unix.SYS_IO_URING_REGISTER)
	// No game needs these, and they are where most of the kernel's holes have been.
	r.deny(unix.EPERM,
		unix.SYS_UNSHARE, unix.SYS_SETNS, unix.SYS_MOUNT, unix.SYS_UMOUNT2, unix.SYS_PIVOT_ROOT, unix.SYS_CHROOT,
		unix.SYS_OPEN_TREE, unix.SYS_MOVE_MOUNT, unix.SYS_FSOPEN, unix.SYS_FSCONFIG, unix.SYS_FSMOUNT, unix.SYS_FSPICK, unix.SYS_MOUNT_SETATTR,
		unix.SYS_PTRACE, unix.SYS_PROCESS_VM_READV, unix.SYS_PROCESS_VM_WRITEV, unix.SYS_PIDFD_GETFD, unix.SYS_KCMP,
		unix.SYS_BPF, unix.SYS_PERF_EVENT_OPEN, unix.SYS_USERFAULTFD, unix.SYS_FANOTIFY_INIT, unix.SYS_VMSPLICE,
		unix.SYS_KEYCTL, unix.SYS_ADD_KEY, unix.SYS_REQUEST_KEY, unix.SYS_OPEN_BY_HANDLE_AT, unix.SYS_SYSLOG, unix.SYS_QUOTACTL,
		unix.SYS_INIT_MODULE, unix.SYS_FINIT_MODULE, unix.SYS_DELETE_MODULE, unix.SYS_KEXEC_LOAD, unix.SYS_REBOOT)
	r.denyIf(unix.SYS_CLONE, test{0, newNamespaces, 0, false})
	// A network namespace does not fence in every family: vsock reaches the host.
	for _, call := range []uint32{unix.SYS_SOCKET, unix.SYS_SOCKETPAIR} {
		r = append(r, rule{call, unix.EAFNOSUPPORT, []test{isNot(0, unix.AF_UNIX)}})
	}
	// The bot stays in one process group, on one core, and cannot make the
	// machine's disks work. Wrapper scripts and .NET expect these calls to succeed.
	r.deny(0, unix.SYS_SETSID, unix.SYS_SETPGID, unix.SYS_SCHED_SETAFFINITY, unix.SYS_SYNC, unix.SYS_SYNCFS)
	// A lease on a runtime's file would make other bots wait to open it.
	r.denyIf(unix.SYS_FCNTL, is(1, unix.F_SETLEASE))
	// An ordinary user's bot has the warden's user id, and could hobble it.
	for _, call := range []uint32{unix.SYS_PRLIMIT64, unix.SYS_SCHED_SETPARAM, unix.SYS_SCHED_SETATTR} {
		r.denyIf(call, isNot(0, 0))
	}
	// This one seems to succeed: Mono reports a refusal on stdout, where answers go.
	r = append(r, rule{unix.SYS_SCHED_SETSCHEDULER, 0, []test{isNot(0, 0)}})
	r.denyIf(unix.SYS_SETPRIORITY, isNot(0, unix.PRIO_PROCESS))
	r.denyIf(unix.SYS_SETPRIORITY, isNot(1, 0))
	if config.pauseBySignal {
		r.denyContinuing(timers)
	}
	if config.watchedMemory > 0 {
		// The memory that these hold belongs to no process, so the warden cannot count it.
		r.deny(unix.ENOSYS, unix.SYS_MEMFD_CREATE, sysMemfdSecret, unix.SYS_SHMGET, unix.SYS_MSGGET, unix.SYS_SEMGET, unix.SYS_MQ_OPEN)
		// Shared pages live on when they are unmapped. A file in scratch serves as well.
		const shared = unix.MAP_SHARED | unix.MAP_ANONYMOUS
		r.denyIf(architecture().mmap, test{3, shared, shared, true})
		// The warden counts each socket at the usual size of its buffer.
		r = append(r, rule{unix.SYS_SETSOCKOPT, 0, []test{is(1, unix.SOL_SOCKET), is(2, unix.SO_SNDBUF)}})
	}
	return r
}

// sysMemfdSecret is the same on every architecture, but not named on all.
const sysMemfdSecret = 447

// denyContinuing denies each way to send SIGCONT, now or later.
func (r *rules) denyContinuing(timers bool) {
	const cont = uint32(unix.SIGCONT)
	for _, call := range []uint32{unix.SYS_KILL, unix.SYS_TKILL, unix.SYS_RT_SIGQUEUEINFO, unix.SYS_PIDFD_SEND_SIGNAL} {
		r.denyIf(call, is(1, cont))
	}
	r.denyIf(unix.SYS_TGKILL, is(2, cont))
	r.denyIf(unix.SYS_RT_TGSIGQUEUEINFO, is(2, cont))
	r.denyIf(unix.SYS_FCNTL, is(1, unix.F_SETSIG), is(2, cont))
	r.denyIf(unix.SYS_PRCTL, is(0, unix.PR_SET_PDEATHSIG), is(1, cont))
	r.denyIf(unix.SYS_CLONE, test{0, unix.CSIGNAL, cont, true})
	// These name their signal in memory.
	r.deny(unix.ENOSYS, unix.SYS_MQ_NOTIFY)
	if timers {
		r.denyIf(unix.SYS_PRCTL, is(0, prTimerRestoreIDs))
	} else {
		r.deny(unix.ENOSYS, unix.SYS_TIMER_CREATE)
	}
}

// An arch is the kernel's name for an architecture, and its number for a call
// that some others lack.
type arch struct{ audit, mmap uint32 }

// architecture is zero where the rules have not been checked against the system calls.
func architecture() arch {
	switch runtime.GOARCH {
	case "amd64":
		return arch{unix.AUDIT_ARCH_X86_64, 9}
	case "arm64":
		return arch{unix.AUDIT_ARCH_AARCH64, 222}
	case "riscv64":
		return arch{unix.AUDIT_ARCH_RISCV64, 222}
	}
	return arch{}
}

// assemble returns the rules as a classic BPF program. It kills a process that
// uses another architecture's calls, whose numbers mean other things.
func (r rules) assemble() []unix.SockFilter {
	const (
		load   = unix.BPF_LD | unix.BPF_W | unix.BPF_ABS
		and    = unix.BPF_ALU | unix.BPF_AND | unix.BPF_K
		ifSame = unix.BPF_JMP | unix.BPF_JEQ | unix.BPF_K
		ifMore = unix.BPF_JMP | unix.BPF_JGE | unix.BPF_K
		finish = unix.BPF_RET | unix.BPF_K
	)
	program := []unix.SockFilter{
		{Code: load, K: offsetArch},
		{Code: ifSame, K: architecture().audit, Jt: 1},
		{Code: finish, K: unix.SECCOMP_RET_KILL_PROCESS},
		{Code: load, K: offsetCall},
		{Code: ifMore, K: x32Calls, Jf: 1},
		{Code: finish, K: unix.SECCOMP_RET_ERRNO | uint32(unix.ENOSYS)},
	}
	for _, rule := range r {
		var body []unix.SockFilter
		for i, t := range rule.tests {
			compare := unix.SockFilter{Code: ifSame, K: t.value}
			if pastVerdict := uint8(3*(len(rule.tests)-1-i) + 1); t.equal {
				compare.Jf = pastVerdict
			} else {
				compare.Jt = pastVerdict
			}
			body = append(body, unix.SockFilter{Code: load, K: offsetArgs + 8*t.arg}, unix.SockFilter{Code: and, K: t.mask}, compare)
		}
		body = append(body, unix.SockFilter{Code: finish, K: rule.action()})
		if len(rule.tests) > 0 {
			body = append(body, unix.SockFilter{Code: load, K: offsetCall})
		}
		program = append(append(program, unix.SockFilter{Code: ifSame, K: rule.call, Jf: uint8(len(body))}), body...)
	}
	return append(program, unix.SockFilter{Code: finish, K: unix.SECCOMP_RET_ALLOW})
}
