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
