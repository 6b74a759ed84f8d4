//go:build unix

package testenv

import "syscall"

// OwnGroup is for a command that KillGroup is to end with its children.
func OwnGroup() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setpgid: true} }

// KillGroup kills the process group that a process leads.
func KillGroup(pid int) error { return syscall.Kill(-pid, syscall.SIGKILL) }
