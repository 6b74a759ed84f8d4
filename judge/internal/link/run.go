package link

import (
	"context"
	"time"

	"github.com/gavel-judge/gavel/judge/internal/process"
)

// An Output is what a program wrote in one run, and how it ended.
type Output struct {
	Stdout []byte
	// Stderr is cut as a turn's log is.
	Stderr string
	// Ending is as in "exited with status 0", or "" if it passed a limit.
	Ending string
}

type collector struct {
	stdout []byte
	log    Log
}

func (c *collector) Receive(stream process.Stream, data []byte) {
	if stream == process.Stdout {
		c.stdout = append(c.stdout, data...)
	} else {
		c.log.Add(data)
	}
}

// Run runs a tool, such as a compiler, to its end, under a bot's confinement.
// It is killed past the time limit, or past maxStdout bytes.
func Run(ctx context.Context, program Program, limit time.Duration, maxStdout int) (Output, error) {
	proc, reply, err := program.start(&Conditions{Log: &Log{}})
	if proc == nil {
		return Output{Ending: "could not be started", Stderr: reply.Detail}, err
	}
	var out collector
	var ending string
	outcome, err := proc.Await(ctx, time.Now().Add(limit), &out, func() bool { return len(out.stdout) > maxStdout })
	if err == nil && outcome == process.Closed {
		ending = proc.Ending(&out)
	}
	proc.Kill(&out)
	return Output{Stdout: out.stdout, Stderr: out.log.Take(), Ending: ending}, err
}
