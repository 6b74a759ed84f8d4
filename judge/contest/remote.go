package contest

import (
	"context"
	"errors"
	"io"

	"github.com/gavel-judge/gavel/judge"
	"github.com/gavel-judge/gavel/judge/replay"
)

// A Remote plays games on other machines.
type Remote interface {
	// Open is called once by a Run that has games to play.
	Open(ctx context.Context, f *Folder, localJobs int) (Queue, error)
}

// A Queue takes the games of one run to the workers.
type Queue interface {
	// Room returns how many Plays should be under way now, which follows the
	// workers as they come and go, and a channel that is closed when it changes.
	Room() (n int, changed <-chan struct{})
	// Play has a game played, and writes its replay to out once it has passed
	// Verify. It is safe for concurrent use, and returns promptly when ctx
	// ends. An error other than ErrReturned or ErrUnplayable stops the run.
	Play(ctx context.Context, fx Fixture, g *judge.Game, out io.Writer) (*replay.Result, error)
	// Close is called after every Play has returned.
	Close() error
}

var (
	// ErrReturned says that no worker took a game. It is offered again.
	ErrReturned = errors.New("no worker took the game")
	// ErrUnplayable says that a game failed on every worker. A local job gets
	// it. If there is none, the other games go on, and Run reports it.
	ErrUnplayable = errors.New("no worker could play the game")
)
