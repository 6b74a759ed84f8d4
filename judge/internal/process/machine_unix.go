//go:build unix

package process

import (
	"errors"
	"fmt"

	"golang.org/x/sys/unix"
)

const (
	// roomToStart is how many tasks a keeper and the smallest bot need.
	roomToStart = 8
	// roomToPlay is how many a bot must have been free to start for its failure
	// to be its own. Java's runtime, the greediest, starts about twenty.
	roomToPlay = 32
)

var errWardenLost = errors.New("a bot's sandbox ended before the bot did: see whether the machine is short of memory, or something else killed it")

// checkRoom reports an error if a limit of the machine's leaves room for fewer
// than need more threads and processes.
func checkRoom(need int) error {
	if spare, limit := spareTasks(need); spare < need {
		return fmt.Errorf("the machine is short of processes: %s leaves room for %d more threads or processes, and a bot may need %d. Raise it, or use fewer --jobs", limit, max(0, spare), roomToPlay)
	}
	return nil
}

// Excuse returns the failure of the machine, or of the judge's own processes,
// that may be why a bot ended or did not answer. It is nil if there was none.
// It is for after Kill, when the bot's own processes use up no limit.
func (p *Process) Excuse() error {
	if err := checkRoom(roomToPlay); err != nil {
		return err
	}
	switch {
	case p.keeperLost:
		return errKeeperLost
	case p.wardenLost:
		return errWardenLost
	}
	return nil
}

// startFailure returns the error for a program that the kernel did not run.
func startFailure(errno unix.Errno) error {
	switch errno {
	case unix.EAGAIN, unix.ENOMEM, unix.EMFILE, unix.ENFILE, unix.EIO, unix.ESTALE:
		return fmt.Errorf("the machine cannot start another process: %w", errno)
	}
	return &StartError{errno}
}
