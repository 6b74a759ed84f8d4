package process

import (
	"errors"
	"fmt"
	"syscall"

	"golang.org/x/sys/windows"
)

// stillActive is the exit status of a process that has not ended.
const stillActive = uint32(windows.STATUS_PENDING)

// The exceptions that runtimes raise for one of their own that nothing catches.
const (
	visualCppException windows.NTStatus = 0xE06D7363
	gccException       windows.NTStatus = 0x20474343
	dotNetException    windows.NTStatus = 0xE0434352
)

// crashCause explains an exit status with which Windows ends a program, or
// returns "" for one that the program may have chosen itself.
func crashCause(status uint32) string {
	switch windows.NTStatus(status) {
	case windows.STATUS_ACCESS_VIOLATION:
		return "access violation: a bad pointer, or an index out of range"
	case windows.STATUS_STACK_OVERFLOW:
		return "stack overflow: recursion too deep, or too large a local array"
	case windows.STATUS_INTEGER_DIVIDE_BY_ZERO:
		return "division by zero"
	case windows.STATUS_INTEGER_OVERFLOW:
		return "integer overflow"
	case windows.STATUS_ILLEGAL_INSTRUCTION, windows.STATUS_PRIVILEGED_INSTRUCTION:
		return "illegal instruction: a function that lacks its return, or a build for another processor"
	case windows.STATUS_HEAP_CORRUPTION:
		return "heap corruption: a write outside an array, or memory freed twice"
	case windows.STATUS_STACK_BUFFER_OVERRUN, windows.STATUS_FATAL_APP_EXIT:
		return "abort: a failed assertion, an uncaught exception, or a write outside a local array"
	case windows.STATUS_BREAKPOINT:
		return "a breakpoint or a failed assertion, with no debugger"
	case visualCppException, gccException:
		return "an uncaught C++ exception"
	case dotNetException:
		return "an uncaught .NET exception"
	case windows.STATUS_NO_MEMORY:
		return "out of memory"
	case windows.STATUS_DLL_NOT_FOUND:
		return "a DLL that it needs is missing: put that beside it, or link with -static"
	case windows.STATUS_ENTRYPOINT_NOT_FOUND, windows.STATUS_ORDINAL_NOT_FOUND, windows.STATUS_INVALID_IMAGE_FORMAT:
		return "a DLL on PATH is not the one that it was built with: put the right one beside it, or link with -static"
	case windows.STATUS_DLL_INIT_FAILED:
		return "a DLL that it needs could not start"
	case windows.STATUS_CONTROL_C_EXIT:
		return "a Ctrl-C in its own console"
	}
	// Windows's own errors have these top bits. A negative status has more set.
	if status>>28 == 0xC {
		return "an error of Windows"
	}
	return ""
}

// ending says how a tree that is gone came to its end.
func (p *Process) ending() string {
	if cause := crashCause(p.status); cause != "" {
		return fmt.Sprintf("crashed with code 0x%08X (%s)", p.status, cause)
	}
	return fmt.Sprintf("exited with status %d", int32(p.status))
}

// ExitStatus returns the status with which the program exited, once Ending has
// been called. It is -1 if it crashed, or if it has not ended.
func (p *Process) ExitStatus() int {
	if !p.gone || crashCause(p.status) != "" {
		return -1
	}
	return int(int32(p.status))
}

// excuseFor returns the failure of the machine that an exit status shows, or nil.
func excuseFor(status uint32) error {
	switch windows.NTStatus(status) {
	case windows.STATUS_COMMITMENT_LIMIT:
		return errors.New("the machine is short of memory, and Windows could not load a bot: close other programs, or use fewer --jobs")
	case windows.STATUS_DLL_INIT_FAILED_LOGOFF:
		return errors.New("a bot could not start, because Windows is shutting down")
	}
	return nil
}

// startFailure returns the error for a program that Windows did not run.
func startFailure(err error) error {
	var errno syscall.Errno
	if !errors.As(err, &errno) {
		return err
	}
	switch errno {
	case windows.ERROR_NOT_ENOUGH_MEMORY, windows.ERROR_OUTOFMEMORY, windows.ERROR_COMMITMENT_LIMIT, windows.ERROR_NO_SYSTEM_RESOURCES,
		windows.ERROR_NONPAGED_SYSTEM_RESOURCES, windows.ERROR_PAGED_SYSTEM_RESOURCES, windows.ERROR_NOT_ENOUGH_QUOTA,
		windows.ERROR_TOO_MANY_OPEN_FILES, windows.ERROR_MAX_THRDS_REACHED, windows.ERROR_NO_PROC_SLOTS,
		windows.ERROR_IO_DEVICE, windows.ERROR_NETNAME_DELETED, windows.ERROR_SHUTDOWN_IN_PROGRESS:
		return fmt.Errorf("the machine cannot start another process: %w", errno)
	}
	return &StartError{Errno: errno}
}

// whyRefused puts a StartError in words. Some of Windows's own have a "%1" where
// the program's name should be, and none gives a cure.
func whyRefused(errno syscall.Errno) string {
	switch errno {
	case windows.ERROR_BAD_EXE_FORMAT, windows.ERROR_BAD_FORMAT, windows.ERROR_EXE_MACHINE_TYPE_MISMATCH:
		return "it is not a program for this version of Windows: build it on this machine, or give gavel its source"
	case windows.ERROR_ELEVATION_REQUIRED:
		return "it asks to run as an administrator: Windows may take it for an installer, if its name holds setup, install or update"
	case windows.ERROR_VIRUS_INFECTED, windows.ERROR_VIRUS_DELETED:
		return "a virus scanner has blocked it"
	case windows.ERROR_SHARING_VIOLATION:
		return "another program, such as a compiler, is still writing its file"
	case windows.ERROR_DIRECTORY:
		return "its folder is missing, or has a path longer than Windows's limit of 258 characters"
	case windows.ERROR_FILENAME_EXCED_RANGE:
		return fmt.Sprintf("its path or its command line is too long: the limit is 32,766 characters, and %d for a batch file", maxBatchLine)
	case errNotForBatch:
		return `the path and the arguments of a batch file cannot hold %, " or a line break, which cmd.exe would change: leave that out, or start the program itself`
	}
	return errno.Error()
}
