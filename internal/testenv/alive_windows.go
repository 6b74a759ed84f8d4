package testenv

import "golang.org/x/sys/windows"

// Alive reports whether a process exists and has not exited.
func Alive(pid int) bool { return outlasts(pid, 0) }

// Survives reports whether a process that should have ended is still there. Windows
// soon gives its id to another test's process, so that one gets time to end.
func Survives(pid int) bool { return outlasts(pid, 90_000) }

func outlasts(pid int, ms uint32) bool {
	process, err := windows.OpenProcess(windows.SYNCHRONIZE, false, uint32(pid))
	if err != nil {
		return false
	}
	defer func() { _ = windows.CloseHandle(process) }()
	event, _ := windows.WaitForSingleObject(process, ms)
	return event == uint32(windows.WAIT_TIMEOUT)
}
