//go:build unix

package process

import "syscall"

func whyRefused(errno syscall.Errno) string { return errno.Error() }
