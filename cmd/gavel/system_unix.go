//go:build unix

package main

import (
	"runtime"
	"syscall"
)

// errNoArena is nil on a system that may run an arena.
var errNoArena error

// prepareConsole has nothing to do: a terminal takes escapes as it is.
func prepareConsole() (restore func()) { return func() {} }

// expandWildcards has nothing to do: the shell has done it.
func expandWildcards(args []string) []string { return args }

func detached() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true} }

func openOnDesktop(address string) error {
	if runtime.GOOS == "darwin" {
		return openWith([]string{"open"}, address)
	}
	return openWith([]string{"wslview", "xdg-open", "x-www-browser"}, address)
}
