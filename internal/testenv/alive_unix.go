//go:build unix

package testenv

import (
	"os"
	"strconv"
	"strings"
	"syscall"
)

// Alive reports whether a process exists and has not exited.
func Alive(pid int) bool {
	stat, _ := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/stat")
	return syscall.Kill(pid, 0) == nil && !strings.Contains(string(stat), ") Z ")
}

// Survives reports whether a process that should have ended is still there.
func Survives(pid int) bool { return Alive(pid) }
