package process

import (
	"fmt"
	"os"
	"sync"
	"time"
	"unsafe"

	"golang.org/x/sys/windows"
)

// These are the calls that x/sys lacks, or declares with an address as a plain
// number, which would be wrong once the stack had moved.
var (
	kernel32 = windows.NewLazySystemDLL("kernel32.dll")

	createWaitableTimerEx     = kernel32.NewProc("CreateWaitableTimerExW")
	isProcessInJob            = kernel32.NewProc("IsProcessInJob")
	peekNamedPipe             = kernel32.NewProc("PeekNamedPipe")
	queryInformationJobObject = kernel32.NewProc("QueryInformationJobObject")
	queryPerformanceCounter   = kernel32.NewProc("QueryPerformanceCounter")
	queryPerformanceFrequency = kernel32.NewProc("QueryPerformanceFrequency")
	setInformationJobObject   = kernel32.NewProc("SetInformationJobObject")
	setWaitableTimer          = kernel32.NewProc("SetWaitableTimer")
	suspendThread             = kernel32.NewProc("SuspendThread")

	ntGetNextThread = windows.NewLazySystemDLL("ntdll.dll").NewProc("NtGetNextThread")
)

// systemUnit is the unit in which Windows counts time.
const systemUnit = 100 * time.Nanosecond

// Self returns a path that runs this executable.
func Self() (string, error) { return os.Executable() }

var countsPerSecond = sync.OnceValue(func() (counts time.Duration) {
	_, _, _ = queryPerformanceFrequency.Call(uintptr(unsafe.Pointer(&counts))) // It cannot fail.
	return counts
})

// now reads the performance counter. Go's own clock moves only at the system's
// timer interrupt, which may be 16 ms apart.
func now() time.Duration {
	var counts time.Duration
	_, _, _ = queryPerformanceCounter.Call(uintptr(unsafe.Pointer(&counts))) // It cannot fail.
	rate := countsPerSecond()
	return counts/rate*time.Second + counts%rate*time.Second/rate
}

// newTimer returns a timer that, unlike the timeout of a wait, is not rounded
// to the system's timer interrupt.
func newTimer() (windows.Handle, error) {
	const highResolution = 2 // CREATE_WAITABLE_TIMER_HIGH_RESOLUTION
	timer, _, err := createWaitableTimerEx.Call(0, 0, highResolution, windows.SYNCHRONIZE|windows.TIMER_MODIFY_STATE)
	if timer == 0 {
		return 0, fmt.Errorf("cannot make a high-resolution timer, which needs Windows 10 version 1803 or later: %w", err)
	}
	return windows.Handle(timer), nil
}

func setTimer(timer windows.Handle, wait time.Duration) error {
	// A negative time counts from now.
	due := -int64((wait + systemUnit - 1) / systemUnit)
	if ok, _, err := setWaitableTimer.Call(uintptr(timer), uintptr(unsafe.Pointer(&due)), 0, 0, 0, 0); ok == 0 {
		return err
	}
	return nil
}

// bytesInPipe returns how many bytes can be read at once. It fails if there are
// none and no more can come.
func bytesInPipe(pipe windows.Handle) (int, error) {
	var size uint32
	if ok, _, err := peekNamedPipe.Call(uintptr(pipe), 0, 0, 0, uintptr(unsafe.Pointer(&size)), 0); ok == 0 {
		return 0, err
	}
	return int(size), nil
}

func closeHandle(handle *windows.Handle) {
	if *handle != 0 {
		_ = windows.CloseHandle(*handle)
		*handle = 0
	}
}
