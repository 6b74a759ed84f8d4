//go:build unix

package testprogram

import (
	"syscall"
)

// Killed is how the judge describes the end of a program that takes the action kill.
const Killed = "was killed by signal SIGKILL (killed)"

func die() error { return syscall.Kill(0, syscall.SIGKILL) }

// detached puts a child as far from its parent as it can get.
func detached() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setsid: true}
}
