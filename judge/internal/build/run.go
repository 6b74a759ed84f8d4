package build

import (
	"bytes"
	"context"
	"errors"
	"strings"
	"time"

	"github.com/gavel-judge/gavel/internal/badinput"
	"github.com/gavel-judge/gavel/internal/text"
	"github.com/gavel-judge/gavel/judge/internal/handin"
	"github.com/gavel-judge/gavel/judge/internal/process"
	"github.com/gavel-judge/gavel/judge/internal/sandbox"
)

// The limits on a build.
const (
	// minMemory applies when the bots' own limit is lower, so that a compiler has enough.
	minMemory = 2 << 30
	// processMemory applies outside the sandbox, to each process of a build.
	processMemory = 8 << 30
	// maxOutput applies to what a build prints, and to the folder that it leaves.
	maxOutput = 512 << 20
	// keptBytes and keptLines are how much is shown of what a build prints.
	keptBytes = 8 << 10
	keptLines = 40
)

// timeLimit is a variable for the tests' sake.
var timeLimit = 2 * time.Minute

// An output is what a tool wrote, and how it ended.
type output struct {
	stdout, stderr []byte
	written        int
	// merged keeps stdout with stderr.
	merged bool
	// status is the exit status, or -1, and ending says it in words.
	status int
	ending string
}

func (o *output) Receive(stream process.Stream, data []byte) {
	if o.written += len(data); stream == process.Stdout && !o.merged {
		o.stdout = append(o.stdout, data...)
	} else {
		o.stderr = append(o.stderr, data[:min(len(data), keptBytes+1-len(o.stderr))]...)
	}
}

// messages returns the start of stderr, since later errors follow from the first.
func (o *output) messages() string {
	lines := bytes.SplitAfterN(o.stderr[:min(len(o.stderr), keptBytes)], []byte("\n"), keptLines+1)
	kept := bytes.Join(lines[:min(len(lines), keptLines)], nil)
	shown := text.Lines(strings.ToValidUTF8(string(kept), "\uFFFD"))
	if len(kept) < len(o.stderr) {
		return strings.TrimRight(shown, "\n") + "\n(the rest is left out)\n"
	}
	return shown
}

func (o *output) refuse(cause handin.Cause, reason string) error {
	return badinput.Mark(&handin.Error{Cause: cause, Reason: reason, Output: o.messages()})
}

// run runs a tool to its end. It returns an error if the tool goes past a limit,
// but not if the tool merely fails.
func run(ctx context.Context, command process.Command) (*output, error) {
	return runInto(ctx, command, &output{}, time.Now().Add(timeLimit))
}

// runInto is run for one of several tools, which share an output and a deadline.
func runInto(ctx context.Context, command process.Command, out *output, deadline time.Time) (*output, error) {
	var pool process.Pool
	defer pool.Close()
	proc, err := pool.Start(command)
	if errors.As(err, new(*process.StartError)) {
		return nil, handin.Errorf(handin.MissingTool, "this machine cannot start %s: %v", command.Path, err)
	} else if err != nil {
		return nil, err
	}
	proc.EndInput() // A build that asks a question must not wait for the answer.
	outcome, err := proc.Await(ctx, deadline, out, func() bool { return out.written > maxOutput })
	if err == nil && outcome == process.Closed {
		out.ending, out.status = proc.Ending(out), proc.ExitStatus()
	}
	overMemory, unsaved := proc.OverMemory(), proc.WorkspaceError()
	proc.Kill(out)
	if err == nil && (outcome == process.Overdue || out.status != 0) {
		err = proc.Excuse()
	}
	switch {
	case err != nil:
		return nil, err
	case errors.Is(unsaved, sandbox.ErrWorkspaceTooLarge):
		return nil, errTooLarge()
	case unsaved != nil:
		return nil, unsaved
	case overMemory:
		return nil, out.refuse(handin.BuildLimit, "its build went past the memory limit of "+sandbox.Size(command.Sandbox.Memory))
	case outcome == process.Overdue:
		return nil, out.refuse(handin.BuildLimit, "its build took longer than the limit of "+text.Count(int(timeLimit.Seconds()), "second"))
	case outcome == process.Done:
		return nil, out.refuse(handin.BuildLimit, "its build printed more than the limit of "+sandbox.Size(maxOutput))
	}
	return out, nil
}
