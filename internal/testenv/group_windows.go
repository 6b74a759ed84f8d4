package testenv

import (
	"os/exec"
	"strconv"
	"syscall"
)

// OwnGroup is for a command that KillGroup is to end with its children.
func OwnGroup() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: syscall.CREATE_NEW_PROCESS_GROUP}
}

// KillGroup kills a process and its children.
func KillGroup(pid int) error {
	return exec.Command("taskkill", "/f", "/t", "/pid", strconv.Itoa(pid)).Run()
}
