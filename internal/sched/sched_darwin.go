package sched

// OwnCores does nothing: macOS cannot keep a process to some cores.
func OwnCores(_, _ int) (release func()) { return func() {} }

// Punctual does nothing on macOS.
func Punctual() (release func()) { return func() {} }
