//go:build unix

package main

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"syscall"

	"golang.org/x/sys/unix"
)

// A bare is a child process driven by blocking system calls and nothing else.
// It is what the judge is compared with.
type bare struct {
	pid, in, out int
	buffer       [4096]byte
}

func startBare(args ...string) (*bare, error) {
	null, err := os.OpenFile(os.DevNull, os.O_WRONLY, 0)
	if err != nil {
		return nil, err
	}
	defer null.Close()
	var in, out [2]int
	syscall.ForkLock.RLock()
	err = errors.Join(unix.Pipe(in[:]), unix.Pipe(out[:]))
	for _, fd := range append(in[:], out[:]...) {
		unix.CloseOnExec(fd)
	}
	syscall.ForkLock.RUnlock()
	if err != nil {
		return nil, err
	}
	defer unix.Close(in[0])
	defer unix.Close(out[1])
	pid, err := syscall.ForkExec(args[0], args, &syscall.ProcAttr{
		Files: []uintptr{uintptr(in[0]), uintptr(out[1]), null.Fd()}, Sys: &syscall.SysProcAttr{Setpgid: true},
	})
	return &bare{pid: pid, in: in[1], out: out[0]}, err
}

func (p *bare) send(request []byte) error {
	for len(request) > 0 {
		n, err := unix.Write(p.in, request)
		if err != nil && !errors.Is(err, unix.EINTR) {
			return err
		}
		request = request[max(n, 0):]
	}
	return nil
}

func (p *bare) receive() error {
	for {
		switch n, err := unix.Read(p.out, p.buffer[:]); {
		case errors.Is(err, unix.EINTR):
		case err != nil:
			return err
		case n == 0:
			return fmt.Errorf("process %d did not answer: %w", p.pid, io.EOF)
		case bytes.HasSuffix(p.buffer[:n], []byte("\n")):
			return nil
		}
	}
}

func (p *bare) ask(request []byte) error { return errors.Join(p.send(request), p.receive()) }

// askPaused is ask for a process that is stopped before and after.
func (p *bare) askPaused(request []byte) error {
	return errors.Join(p.send(request), unix.Kill(-p.pid, unix.SIGCONT), p.receive(), unix.Kill(-p.pid, unix.SIGSTOP))
}

// kill ends the process, and waits until it is dead.
func (p *bare) kill() {
	_ = unix.Kill(-p.pid, unix.SIGKILL)
	for {
		if _, err := unix.Wait4(p.pid, nil, 0, nil); !errors.Is(err, unix.EINTR) {
			break
		}
	}
	_, _ = unix.Close(p.in), unix.Close(p.out)
}
