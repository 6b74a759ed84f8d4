package sched

import (
	"runtime"

	"golang.org/x/sys/windows"
)

var (
	kernel32          = windows.NewLazySystemDLL("kernel32.dll")
	getThreadPriority = kernel32.NewProc("GetThreadPriority")
	setThreadPriority = kernel32.NewProc("SetThreadPriority")
)

// OwnCores does nothing: on Windows a process does not take its cores from the
// thread that starts it.
func OwnCores(_, _ int) (release func()) { return func() {} }

// Punctual lets the calling goroutine take a core from a busy bot the moment
// that it wakes, until it calls release. It raises the priority of its thread,
// which needs no privilege and is not inherited.
func Punctual() (release func()) {
	const highest = 2 // THREAD_PRIORITY_HIGHEST
	runtime.LockOSThread()
	thread := uintptr(windows.CurrentThread())
	before, _, _ := getThreadPriority.Call(thread)
	_, _, _ = setThreadPriority.Call(thread, highest)
	return func() {
		_, _, _ = setThreadPriority.Call(thread, before)
		runtime.UnlockOSThread()
	}
}
