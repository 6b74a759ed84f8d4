package process

import (
	"errors"
	"fmt"
	"time"
	"unsafe"

	"golang.org/x/sys/windows"

	"github.com/gavel-judge/gavel/judge/internal/sandbox"
)

// systemPool is empty: a job object needs no keeper.
type systemPool struct{}

func (systemPool) close() {}

func (pool *Pool) start(command Command) (*Process, error) {
	if command.Sandbox != nil {
		_, err := sandbox.New(command.Sandbox, sandbox.Program{})
		return nil, &SandboxError{err}
	}
	p := &Process{pool: pool}
	p.buffer = buffers.Get().(*[readSize]byte)
	if err := p.open(command); err != nil {
		p.release()
		return nil, err
	}
	return p, nil
}

// open makes all that a Process holds. After a failure, it must be released.
func (p *Process) open(command Command) (err error) {
	if p.job, err = newJob(command.ProcessMemory); err != nil {
		return err
	}
	if p.timer, err = newTimer(); err != nil {
		return err
	}
	theirs := make([]windows.Handle, len(p.pipes))
	defer func() {
		p.theirStdin = theirs[Stdin]
		closeHandle(&theirs[Stdout])
		closeHandle(&theirs[Stderr])
	}()
	p.reading.HEvent, err = windows.CreateEvent(nil, 1, 0, nil)
	for stream := Stdin; stream <= Stderr && err == nil; stream++ {
		theirs[stream], err = p.pipes[stream].open(stream)
	}
	if err != nil {
		return fmt.Errorf("cannot make pipes for a bot: %w", err)
	}
	startup, attributes, err := startupFor(p.job, theirs)
	if err != nil {
		return fmt.Errorf("cannot prepare a process for a bot: %w", err)
	}
	defer attributes.Delete()
	call, err := invocationOf(command)
	if err != nil {
		return startFailure(err)
	}
	created, err := call.create(startup)
	// A virus scanner, or the program that wrote it, may hold a new file for a moment.
	for pause := time.Millisecond; errors.Is(err, windows.ERROR_SHARING_VIOLATION) && pause < 2*time.Second; pause *= 2 {
		time.Sleep(pause)
		created, err = call.create(startup)
	}
	if err != nil {
		return startFailure(err)
	}
	closeHandle(&created.Thread)
	p.process, p.pid = created.Process, int(created.ProcessId)
	return nil
}

// startupFor has a process born in a job, with three standard files and no other
// handle of the judge's. Were it put in the job afterwards, it could start a child
// first, or be left behind if the judge died in between.
func startupFor(j job, standard []windows.Handle) (*windows.StartupInfo, *windows.ProcThreadAttributeListContainer, error) {
	const jobList = 0x2000D // PROC_THREAD_ATTRIBUTE_JOB_LIST
	attributes, err := windows.NewProcThreadAttributeList(2)
	if err != nil {
		return nil, nil, err
	}
	size := unsafe.Sizeof(j.handle)
	err = errors.Join(
		attributes.Update(jobList, unsafe.Pointer(&j.handle), size),
		attributes.Update(windows.PROC_THREAD_ATTRIBUTE_HANDLE_LIST, unsafe.Pointer(&standard[0]), size*uintptr(len(standard))))
	for _, handle := range standard {
		err = errors.Join(err, windows.SetHandleInformation(handle, windows.HANDLE_FLAG_INHERIT, windows.HANDLE_FLAG_INHERIT))
	}
	if err != nil {
		attributes.Delete()
		return nil, nil, err
	}
	startup := &windows.StartupInfoEx{ProcThreadAttributeList: attributes.List()}
	startup.Cb, startup.Flags = uint32(unsafe.Sizeof(*startup)), windows.STARTF_USESTDHANDLES
	startup.StdInput, startup.StdOutput, startup.StdErr = standard[Stdin], standard[Stdout], standard[Stderr]
	return &startup.StartupInfo, attributes, nil
}

// create starts the process. It gets a console of its own, with no window. Ctrl-C
// goes to all that share a console, so it reaches the judge alone. With no console
// at all, each child of the bot would open a window.
func (call invocation) create(startup *windows.StartupInfo) (created windows.ProcessInformation, err error) {
	const flags = windows.CREATE_NO_WINDOW | windows.CREATE_UNICODE_ENVIRONMENT | windows.EXTENDED_STARTUPINFO_PRESENT
	// Start has refused zero bytes, for which these conversions would panic.
	err = windows.CreateProcess(windows.StringToUTF16Ptr(call.path), windows.StringToUTF16Ptr(call.line), nil, nil, true, flags,
		&environmentBlock(call.env)[0], windows.StringToUTF16Ptr(call.dir), startup, &created)
	return created, err
}
