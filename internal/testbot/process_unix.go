//go:build unix

package testbot

import (
	"os/exec"
	"strconv"
	"syscall"
)

func die() error { return syscall.Kill(0, syscall.SIGKILL) }

// sleeper returns a child that sleeps, as far from its parent as it can get.
func sleeper() *exec.Cmd {
	child := exec.Command("sleep", strconv.Itoa(int(lifetime.Seconds())))
	child.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	return child
}
