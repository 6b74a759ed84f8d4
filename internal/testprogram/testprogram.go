// Package testprogram gives tests a real child process that follows a script, on
// systems with no shell too. The test binary is the program: importing the package
// is enough. A script is a list of steps, each ACTION or ACTION=ARG:
//
//	read, read=N        read a line, or N lines; exit at the end of stdin
//	cat                 copy the rest of stdin to stdout
//	print=TEXT          write this line to stdout
//	write=TEXT          the same, without a newline
//	hex=DIGITS          the same, for bytes that an argument cannot hold
//	repeat=TEXT         write this to stdout for ever
//	endless             write one line to stdout for ever
//	log=TEXT            write this line to stderr
//	noise=N             write N bytes to stderr
//	babble              keep a thread writing to stderr from now on
//	close               close stdout
//	sleep=MS, spin=MS   wait, idle or busy
//	hang                wait for ever
//	busy                keep a thread busy from now on
//	tick=FILE           keep a thread adding to FILE from now on
//	exit=N              exit with that status
//	kill                send SIGKILL to its own process group; on Windows, crash
//	pid=FILE            append its process id to FILE
//	child=FILE          start a child that leaves the process group and holds the
//	                    pipes, and append the child's id to FILE
//	run=STEPS           run a child with these steps, split at "|", and wait for it
package testprogram

import (
	"bufio"
	"bytes"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"sync"
	"time"
)

// Lifetime ends a program that a broken judge has left behind.
const Lifetime = 20 * time.Minute

const command = "testprogram"

func init() {
	if len(os.Args) < 2 || os.Args[1] != command {
		// With the race detector, a process otherwise takes a second to exit.
		_ = os.Setenv("GORACE", "atexit_sleep_ms=0")
		return
	}
	time.AfterFunc(Lifetime, func() { os.Exit(1) })
	for _, step := range os.Args[2:] {
		action, arg, _ := strings.Cut(step, "=")
		if err := Act(action, arg); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			fmt.Fprintln(os.Stderr, err)
			os.Exit(1)
		}
	}
	os.Exit(0)
}

// Args returns the program that follows a script, and then its arguments.
func Args(steps ...string) []string {
	self, _ := os.Executable() // Then the start fails.
	return append([]string{self, command}, steps...)
}

var stdin = sync.OnceValue(func() *bufio.Reader { return bufio.NewReader(os.Stdin) })

// Act takes one step in this process.
func Act(action, arg string) (err error) {
	n, _ := strconv.Atoi(arg)
	switch action {
	case "read":
		for left := max(n, 1); left > 0 && err == nil; left-- {
			_, err = stdin().ReadString('\n')
		}
	case "cat":
		// These hide the files, between which Linux would splice.
		_, err = io.Copy(struct{ io.Writer }{os.Stdout}, struct{ io.Reader }{stdin()})
	case "print":
		_, err = fmt.Println(arg)
	case "write":
		_, err = fmt.Print(arg)
	case "hex":
		_, err = io.Copy(os.Stdout, hex.NewDecoder(strings.NewReader(arg)))
	case "repeat":
		for chunk := bytes.Repeat([]byte(arg), 1+4095/len(arg)); err == nil; {
			_, err = os.Stdout.Write(chunk)
		}
	case "endless":
		err = Act("repeat", "x")
	case "log":
		_, err = fmt.Fprintln(os.Stderr, arg)
	case "noise":
		_, err = os.Stderr.Write(bytes.Repeat([]byte("."), n))
	case "babble":
		go func() {
			for Act("noise", "4096") == nil {
				continue
			}
		}()
	case "close":
		err = os.Stdout.Close()
	default:
		err = actOnProcess(action, arg, n)
	}
	return err
}

// actOnProcess takes a step that is not about the standard files.
func actOnProcess(action, arg string, n int) (err error) {
	switch action {
	case "sleep":
		time.Sleep(time.Duration(n) * time.Millisecond)
	case "spin":
		spin(time.Duration(n) * time.Millisecond)
	case "hang":
		time.Sleep(Lifetime)
	case "busy":
		go spin(Lifetime)
	case "tick":
		go func() {
			for appendLine(arg, 0) == nil {
				time.Sleep(time.Millisecond)
			}
		}()
	case "exit":
		os.Exit(n)
	case "kill":
		err = die()
	case "pid":
		err = appendLine(arg, os.Getpid())
	case "child":
		child := newChild("hang")
		child.SysProcAttr = detached()
		if err = child.Start(); err == nil {
			err = appendLine(arg, child.Process.Pid)
		}
	case "run":
		err = newChild(strings.Split(arg, "|")...).Run()
	default:
		err = fmt.Errorf("a test program has no action %q", action)
	}
	return err
}

func spin(d time.Duration) {
	for start := time.Now(); time.Since(start) < d; {
		continue
	}
}

func appendLine(file string, number int) error {
	f, err := os.OpenFile(file, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o644)
	if err != nil {
		return err
	}
	_, err = fmt.Fprintln(f, number)
	return errors.Join(err, f.Close())
}

func newChild(steps ...string) *exec.Cmd {
	args := Args(steps...)
	child := exec.Command(args[0], args[1:]...)
	child.Stdin, child.Stdout, child.Stderr = os.Stdin, os.Stdout, os.Stderr
	return child
}
