package process

import (
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"time"

	"golang.org/x/sys/windows"
)

// A pipe is the judge's end of one of a bot's standard files. An anonymous pipe
// can only block, so it is a named one, with overlapped calls at this end. The
// bot's end is an ordinary one.
type pipe struct {
	handle windows.Handle // 0 once it is closed
	// call is the one that may be left pending. On stdin it writes chunk. On the
	// others it reads no bytes, and so only says when there are some.
	call    windows.Overlapped
	pending bool
	chunk   []byte
}

// open makes the pipe, and returns the bot's end.
func (e *pipe) open(stream Stream) (theirs windows.Handle, err error) {
	// Runtimes ask for a pipe's attributes, or set them, whichever way it flows.
	var direction, access uint32 = windows.PIPE_ACCESS_INBOUND, windows.GENERIC_WRITE | windows.FILE_READ_ATTRIBUTES
	if stream == Stdin {
		direction, access = windows.PIPE_ACCESS_OUTBOUND, windows.GENERIC_READ|windows.FILE_WRITE_ATTRIBUTES
	}
	if e.call.HEvent, err = windows.CreateEvent(nil, 1, 0, nil); err != nil {
		return 0, err
	}
	// It takes one client, so if a stranger got in first, the judge's own call fails.
	name := windows.StringToUTF16Ptr(`\\.\pipe\gavel-` + rand.Text())
	ours, err := windows.CreateNamedPipe(name, direction|windows.FILE_FLAG_OVERLAPPED|windows.FILE_FLAG_FIRST_PIPE_INSTANCE,
		windows.PIPE_TYPE_BYTE|windows.PIPE_REJECT_REMOTE_CLIENTS, 1, readSize, readSize, 0, nil)
	if err != nil {
		return 0, err
	}
	e.handle = ours
	if theirs, err = windows.CreateFile(name, access, 0, nil, windows.OPEN_EXISTING, 0, 0); err != nil {
		return 0, err
	}
	return theirs, nil
}

func (e *pipe) close() {
	if e.pending {
		// Windows may use the call's memory until it has ended.
		_ = windows.CancelIoEx(e.handle, &e.call)
		_, _ = windows.WaitForSingleObject(e.call.HEvent, windows.INFINITE)
		e.pending = false
	}
	closeHandle(&e.handle)
	closeHandle(&e.call.HEvent)
}

// watch has the pipe's event set when there is something to read, or reports
// that there is already. The end of the pipe counts as something.
func (e *pipe) watch() (ready bool) {
	if e.handle == 0 || e.pending {
		return false
	}
	e.pending = errors.Is(windows.ReadFile(e.handle, nil, nil, &e.call), windows.ERROR_IO_PENDING)
	return !e.pending
}

// put writes the start of data, and returns how much is in the pipe. If the pipe
// is too full, that is 0 and the write goes on. Once it has ended, a call with
// the same data returns its result.
func (e *pipe) put(data []byte) (int, error) {
	if !e.pending {
		e.chunk = append(e.chunk[:0], data[:min(len(data), readSize)]...)
		if err := windows.WriteFile(e.handle, e.chunk, nil, &e.call); errors.Is(err, windows.ERROR_IO_PENDING) {
			e.pending = true
			return 0, nil
		} else if err != nil {
			return 0, err
		}
	}
	var n uint32
	err := windows.GetOverlappedResult(e.handle, &e.call, &n, true)
	if e.pending = false; errors.Is(err, windows.ERROR_OPERATION_ABORTED) {
		return int(n), nil // The thread that began it has ended.
	}
	return int(n), err
}

// pump waits for the pipes once, and serves those that are ready. It reports
// whether more may be ready at once.
func (p *Process) pump(wait time.Duration, sink Sink) (more bool, err error) {
	woke, err := p.wait(wait)
	return err == nil && p.serve(woke, sink), err
}

// wait waits until a pipe is ready, the bot has exited or the time is up. It
// returns the handle that ended the wait, or 0.
func (p *Process) wait(wait time.Duration) (windows.Handle, error) {
	// The first that is ready is the one returned, so a flood of output hides nothing.
	handles := make([]windows.Handle, 0, len(p.pipes)+2)
	if !p.gone {
		handles = append(handles, p.process)
	}
	for stream := range p.pipes {
		e := &p.pipes[stream]
		if Stream(stream) != Stdin && wait > 0 && e.watch() {
			wait = 0
		}
		if e.pending {
			handles = append(handles, e.call.HEvent)
		}
	}
	var timeout uint32
	if wait > 0 {
		if err := setTimer(p.timer, wait); err != nil {
			return 0, fmt.Errorf("cannot time a bot: %w", err)
		}
		timeout = windows.INFINITE
	}
	handles = append(handles, p.timer)
	first, err := windows.WaitForMultipleObjects(handles, false, timeout)
	if err != nil {
		return 0, fmt.Errorf("cannot wait for a bot: %w", err)
	} else if first == uint32(windows.WAIT_TIMEOUT) {
		return 0, nil
	}
	return handles[first], nil
}

// serve reads and writes the pipes after a wait, and reports whether more may be ready at once.
func (p *Process) serve(woke windows.Handle, sink Sink) (more bool) {
	switch stream := Stream(slices.IndexFunc(p.pipes[:], func(e pipe) bool { return e.pending && e.call.HEvent == woke })); stream {
	case Stdin:
		p.sendMore()
	case Stdout, Stderr:
		p.pipes[stream].pending = false
	}
	// A bot logs, then answers, then exits. Looking in the opposite order means
	// that what it did first shows whenever what it did later does.
	answer, answerErr := p.unreadOutput(Stdout)
	log, logErr := p.unreadOutput(Stderr)
	p.read(Stderr, log, logErr, sink)
	p.read(Stdout, answer, answerErr, sink)
	if woke == p.process {
		p.killTree()
	}
	return answer > 0 || log > 0 || woke == p.process
}

func (p *Process) unreadOutput(stream Stream) (int, error) {
	if p.pipes[stream].handle == 0 {
		return 0, nil
	}
	return bytesInPipe(p.pipes[stream].handle)
}

// read reads once from a pipe for which unreadOutput has returned size and err.
func (p *Process) read(stream Stream, size int, err error, sink Sink) {
	e := &p.pipes[stream]
	var n uint32
	if size > 0 {
		// The bytes are there, so this does not wait for the bot.
		if err = windows.ReadFile(e.handle, p.buffer[:min(size, readSize)], nil, &p.reading); err == nil || errors.Is(err, windows.ERROR_IO_PENDING) {
			err = windows.GetOverlappedResult(e.handle, &p.reading, &n, true)
		}
	}
	if err != nil {
		e.close()
	} else if n > 0 {
		if p.Tap != nil {
			p.Tap(stream, p.buffer[:n])
		}
		sink.Receive(stream, p.buffer[:n])
	}
}

// write writes until stdin is full, and returns how much of data is dealt with.
func (p *Process) write(data []byte) (done int) {
	for e := &p.pipes[Stdin]; e.handle != 0; {
		n, err := e.put(data[done:])
		if err != nil {
			e.close()
		} else if p.Tap != nil && n > 0 {
			p.Tap(Stdin, data[done:done+n])
		}
		if done += n; e.pending || done == len(data) {
			return done
		}
	}
	return len(data)
}

func (p *Process) closeStdin() { p.pipes[Stdin].close() }

func (p *Process) hasClosed() bool { return p.gone || p.pipes[Stdout].handle == 0 }
