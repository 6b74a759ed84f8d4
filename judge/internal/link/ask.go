package link

import (
	"context"
	"time"

	"github.com/gavel-judge/gavel/judge/internal/process"
	"github.com/gavel-judge/gavel/judge/internal/sandbox"
	"github.com/gavel-judge/gavel/judge/replay"
)

// A request is one message to a bot, and what its dialect makes of the answer.
type request struct {
	message []byte
	// last closes stdin behind the message.
	last  bool
	limit time.Duration
	// output takes all that the bot writes, and answered says when that is enough.
	output   process.Sink
	answered func() bool
	// judge adds the answer, or the fault, to a reply that has been timed.
	judge func(Reply, process.Outcome) Reply
}

// ask sends a request and times its answer, for every dialect. After a fault or
// an error, the process has been killed. Otherwise it is left running.
func (c *Conditions) ask(ctx context.Context, proc *process.Process, r request) (Reply, error) {
	if c.Untimed {
		r.limit = process.NoLimit
	}
	outcome, timing, err := proc.Ask(ctx, r.message, r.last, r.limit, r.output, r.answered)
	reply := Reply{Elapsed: timing.Elapsed, Stalled: timing.Stalled}
	if err == nil {
		reply = overMemory(r.judge(reply, outcome), proc, c.Log)
	}
	if err == nil && reply.Fault == "" {
		return reply, nil
	}
	proc.Kill(r.output)
	// Whatever the machine does to a bot shows as an end, or as a silence.
	if reply.Fault == replay.Crash || reply.Fault == replay.Timeout {
		err = proc.Excuse()
	}
	return reply, err
}

// overMemory puts the fault Memory in a reply, if the bot has earned it.
func overMemory(reply Reply, proc *process.Process, log *Log) Reply {
	switch limit := proc.MemoryLimit(); {
	case proc.OverMemory():
		return reply.fail(replay.Memory, "it went past the memory limit of %s", sandbox.Size(limit))
	case limit > 0 && reply.Fault == replay.Crash:
		if runtime := sandbox.FullHeap(log.mentions); runtime != "" {
			return reply.fail(replay.Memory, "it filled %s's heap, which gets three quarters of the memory limit of %s", runtime, sandbox.Size(limit))
		}
	}
	return reply
}
