//go:build unix

package testbot

import (
	"os/exec"
	"strconv"
	"syscall"
)

// Killed is how the judge describes the end of a bot that takes the action kill.
const Killed = "was killed by signal SIGKILL (killed)"

func die() error { return syscall.Kill(0, syscall.SIGKILL) }

// sleeper returns a child that sleeps, as far from its parent as it can get.
func sleeper() *exec.Cmd {
	child := exec.Command("sleep", strconv.Itoa(int(lifetime.Seconds())))
	child.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	return child
}
