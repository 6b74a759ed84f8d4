// Package process starts, pauses, resumes and kills a bot's process tree, and
// moves bytes through its pipes. It knows nothing of what the bytes mean.
//
// On Unix, each tree is started by a keeper: a copy of this executable that adopts the
// tree's orphans and kills them all when told to, when the bot exits, or when
// the judge dies. Importing the package is enough for a program to serve as
// its own keeper. On Windows, a job object does all that.
//
// The clock is here too, since only the kernel and the keeper can tell a slow
// bot from a machine that stood still: see Process.Ask.
//
// Pipes are polled directly, by the goroutine that waits for them. Going
// through os.File would add two goroutine switches to every turn, and would
// not allow a last read at the deadline.
package process

import (
	"slices"
	"strings"
	"sync"
	"syscall"

	"github.com/sourcegraph/conc"

	"github.com/gavel-judge/gavel/judge/internal/sandbox"
)

// maxLingering bounds the dismissed bots that are still exiting, and with
// them the number of keepers.
const maxLingering = 32

// A Command is a program to start. No shell or PATH is involved.
type Command struct {
	Path string
	// Args includes the program's own name.
	Args []string
	Dir  string
	Env  []string
	// Sandbox, if set, confines the program, which then does not get Env.
	Sandbox *sandbox.Spec
	// ProcessMemory, if set, is the most bytes that each of its processes may
	// have. Only Windows heeds it: elsewhere a script can call ulimit.
	ProcessMemory int64
}

// A StartError says that the kernel refused to run a Command. It is the bot's
// fault; any other error from this package is the judge's.
type StartError struct{ Errno syscall.Errno }

func (e *StartError) Error() string { return whyRefused(e.Errno) }

// A Pool starts processes, and holds their keepers between games. Its zero
// value is ready to use.
type Pool struct {
	// BeforeLongWait, if set, is called before a process is started, and once an
	// Ask, a Pause or an Ending turns out not to be over within a millisecond.
	// On Windows it is called before every Ask.
	BeforeLongWait func()

	mu        sync.Mutex
	lingering int
	exits     conc.WaitGroup
	systemPool
}

// Start starts a process. The caller must Kill or Dismiss it.
func (pool *Pool) Start(command Command) (*Process, error) {
	// The kernel cannot pass a zero byte on, and the keeper would take it for the end of a word.
	if slices.ContainsFunc(slices.Concat(command.Args, command.Env, []string{command.Path, command.Dir}), hasZero) {
		return nil, &StartError{syscall.EINVAL}
	}
	pool.expectLongWait()
	return pool.start(command)
}

func hasZero(word string) bool { return strings.IndexByte(word, 0) >= 0 }

// Close waits for dismissed bots to exit, and ends the keepers.
func (pool *Pool) Close() {
	pool.exits.Wait()
	pool.close()
}

func (pool *Pool) expectLongWait() {
	if pool.BeforeLongWait != nil {
		pool.BeforeLongWait()
	}
}

// linger runs exit in the background, or at once if too many already are.
func (pool *Pool) linger(exit func()) {
	pool.mu.Lock()
	full := pool.lingering == maxLingering
	if !full {
		pool.lingering++
	}
	pool.mu.Unlock()
	if full {
		exit()
		return
	}
	pool.exits.Go(func() {
		exit()
		pool.mu.Lock()
		defer pool.mu.Unlock()
		pool.lingering--
	})
}
