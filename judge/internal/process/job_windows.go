package process

import (
	"errors"
	"fmt"
	"time"
	"unsafe"

	"golang.org/x/sys/windows"
)

// killPatience is how long a killed process may take to end. It is long because
// only a slow machine, or a driver that will not let go, holds one up.
const killPatience = 30 * time.Second

// killedStatus is the exit status of a process that the judge has killed.
const killedStatus = 1

// A job is the job object that holds a bot and all its descendants. None of them
// can leave it. Only the judge has a handle to it, so Windows kills them all when
// the judge ends, however it ends.
type job struct{ handle windows.Handle }

// newJob makes an empty job. processMemory is as in a Command.
func newJob(processMemory int64) (job, error) {
	handle, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return job{}, fmt.Errorf("cannot make a job object for a bot: %w", err)
	}
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	// A bot that crashes would otherwise wait for someone to close a dialog.
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | windows.JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION
	if processMemory > 0 {
		limits.BasicLimitInformation.LimitFlags |= windows.JOB_OBJECT_LIMIT_PROCESS_MEMORY
		limits.ProcessMemoryLimit = uintptr(min(uint64(processMemory), uint64(^uintptr(0))))
	}
	if ok, _, err := setInformationJobObject.Call(uintptr(handle), windows.JobObjectExtendedLimitInformation, uintptr(unsafe.Pointer(&limits)), unsafe.Sizeof(limits)); ok == 0 {
		closeHandle(&handle)
		return job{}, fmt.Errorf("cannot set up a job object for a bot: %w", err)
	}
	return job{handle}, nil
}

// processorTime returns what the job's processes have used, those that have ended
// too. It grows in steps of accountingTick.
func (j job) processorTime() time.Duration {
	var account struct { // JOBOBJECT_BASIC_ACCOUNTING_INFORMATION
		user, kernel time.Duration
		_            [2]int64
		_            [4]uint32
	}
	// After a failure the time is 0, which is in the bot's favour.
	_, _, _ = queryInformationJobObject.Call(uintptr(j.handle), windows.JobObjectBasicAccountingInformation, uintptr(unsafe.Pointer(&account)), unsafe.Sizeof(account), 0)
	return (account.user + account.kernel) * systemUnit
}

// pids returns the ids of the job's processes.
func (j job) pids() []uintptr {
	// A JOBOBJECT_BASIC_PROCESS_ID_LIST is two counts of 32 bits, and then the ids.
	const word = unsafe.Sizeof(uintptr(0))
	for size := uintptr(16); ; size *= 8 {
		list := make([]uintptr, size)
		ok, _, err := queryInformationJobObject.Call(uintptr(j.handle), windows.JobObjectBasicProcessIdList, uintptr(unsafe.Pointer(&list[0])), size*word, 0)
		if ok != 0 {
			counts := (*[2]uint32)(unsafe.Pointer(&list[0]))
			return list[8/word:][:counts[1]]
		} else if !errors.Is(err, windows.ERROR_MORE_DATA) {
			return nil
		}
	}
}

// open opens the job's processes, apart from those whose ids are in seen, and
// adds their ids to that. The caller must close them.
func (j job) open(access uint32, seen map[uintptr]bool) (processes []windows.Handle) {
	for _, pid := range j.pids() {
		if seen[pid] {
			continue
		}
		seen[pid] = true
		process, err := windows.OpenProcess(access|windows.PROCESS_QUERY_LIMITED_INFORMATION, false, uint32(pid))
		if err != nil {
			continue // It has gone.
		}
		// Since it was listed, its id may have passed to a stranger.
		var member int32
		if _, _, _ = isProcessInJob.Call(uintptr(process), uintptr(j.handle), uintptr(unsafe.Pointer(&member))); member == 0 {
			closeHandle(&process)
			continue
		}
		processes = append(processes, process)
	}
	return processes
}

// kill kills the job's processes, and waits until they have ended. Until then,
// Windows lets nobody delete their files.
func (j job) kill() {
	// A dying process may leave the job's list before it has closed its files, so
	// they are opened first. The second search finds any that were born meanwhile.
	seen := map[uintptr]bool{}
	dying := j.open(windows.SYNCHRONIZE, seen)
	_ = windows.TerminateJobObject(j.handle, killedStatus)
	deadline := now() + killPatience
	for _, process := range append(dying, j.open(windows.SYNCHRONIZE, seen)...) {
		_, _ = windows.WaitForSingleObject(process, uint32(max(0, deadline-now()).Milliseconds()))
		closeHandle(&process)
	}
}
