package sched

// OwnCores does nothing: on Windows a process does not take its cores from the
// thread that starts it.
func OwnCores(_, _ int) (release func()) { return func() {} }

// Punctual does nothing on Windows.
func Punctual() (release func()) { return func() {} }
