package testbot

import (
	"os"
	"os/exec"
	"syscall"

	"golang.org/x/sys/windows"
)

// Killed is how the judge describes the end of a bot that takes the action kill.
const Killed = "crashed with code 0xC0000005 (access violation: a bad pointer, or an index out of range)"

func die() error {
	return windows.TerminateProcess(windows.CurrentProcess(), uint32(windows.STATUS_ACCESS_VIOLATION))
}

// sleeper returns a child that sleeps, as far from its parent as it can get.
func sleeper() *exec.Cmd {
	self, _ := os.Executable() // Then the start fails.
	child := exec.Command(self, command, "start:hang")
	child.SysProcAttr = &syscall.SysProcAttr{CreationFlags: windows.DETACHED_PROCESS | windows.CREATE_NEW_PROCESS_GROUP}
	return child
}
