package testprogram

import (
	"syscall"

	"golang.org/x/sys/windows"
)

// Killed is how the judge describes the end of a program that takes the action kill.
const Killed = "crashed with code 0xC0000005 (access violation: a bad pointer, or an index out of range)"

func die() error {
	return windows.TerminateProcess(windows.CurrentProcess(), uint32(windows.STATUS_ACCESS_VIOLATION))
}

// detached puts a child as far from its parent as it can get.
func detached() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: windows.DETACHED_PROCESS | windows.CREATE_NEW_PROCESS_GROUP}
}
