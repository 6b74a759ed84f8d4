//go:build unix

package main

import (
	"syscall"

	"github.com/gavel-judge/gavel/internal/testenv"
)

// pause returns once every thread has stopped, which is some time after the signal.
func (n *node) pause() {
	n.t.Helper()
	n.signal(syscall.SIGSTOP)
	var status syscall.WaitStatus
	testenv.Eventually(n.t, "it to stop", func() bool {
		pid, _ := syscall.Wait4(n.cmd.Process.Pid, &status, syscall.WUNTRACED|syscall.WNOHANG, nil)
		return pid > 0
	})
}

func (n *node) resume() { n.signal(syscall.SIGCONT) }
