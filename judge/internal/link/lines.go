package link

import (
	"context"
	"time"

	"github.com/gavel-judge/gavel/judge/internal/cause"
	"github.com/gavel-judge/gavel/judge/internal/process"
	"github.com/gavel-judge/gavel/judge/replay"
	"github.com/gavel-judge/gavel/protocol"
)

// lines is the Link to a bot of gavel's own protocol.
type lines struct {
	running
	program Program
	setup   Setup

	reusable bool
	told     int // how far into the history this process has heard
	output   scanner
	message  []byte
	// end is the last game's, which a kept process gets with its next setup.
	end []byte
}

// NewLines returns a Link that speaks the line protocol.
func NewLines(program Program) Link { return &lines{program: program} }

func (l *lines) Setup(ctx context.Context, setup *Setup) (reply Reply, err error) {
	if l.proc != nil {
		// What it wrote since is about another game.
		l.proc.Drain(process.Discard)
	}
	l.setup, l.output.log, l.output.remarked, l.told = *setup, setup.Log, false, 0
	if l.proc != nil {
		l.message, l.end = appendSetup(append(l.message[:0], l.end...), setup), l.end[:0]
		l.proc.Tap = setup.Tap
		// A kept process that fails is replaced at no cost to the bot, so
		// that a result never depends on which games came before.
		if reply, err = l.askReady(ctx); err != nil || reply.Fault == "" {
			return reply, err
		}
		setup.Log.Remark("the kept process was replaced: " + reply.Detail)
	}
	if l.proc, reply, err = l.program.start(&setup.Conditions); l.proc == nil {
		return reply, err
	}
	l.message, l.end = appendSetup(l.message[:0], setup), l.end[:0]
	return l.askReady(ctx)
}

func (l *lines) askReady(ctx context.Context) (Reply, error) {
	reply, err := l.ask(ctx, anyTurn, l.setup.Limit)
	if err != nil || reply.Fault != "" {
		return reply, err
	}
	if !reply.Answer.Get("ready").IsTrue() {
		l.Kill()
		return reply.fail(replay.Malformed, `the answer to a setup must be {"ready":true}, and its "ready" is %s`, reply.Answer.Get("ready").Kind()), nil
	}
	l.reusable = reply.Answer.Get("reusable").IsTrue()
	return reply, nil
}

func (l *lines) Turn(ctx context.Context, turn *Turn) (_ Reply, err error) {
	if l.message, err = appendTurn(l.message[:0], &l.setup, turn, l.told); err != nil {
		return Reply{}, err
	}
	l.told = turn.History.Len()
	l.reclaim()
	l.proc.Drain(&l.output)
	return l.ask(ctx, turn.Number, turn.limit(&l.setup))
}

// ask sends l.message and waits for the answer. It kills a bot at fault.
func (l *lines) ask(ctx context.Context, turn int, limit time.Duration) (Reply, error) {
	proc, output := l.proc, &l.output
	output.listen(turn)
	reply, err := l.setup.ask(ctx, proc, request{
		message: l.message, limit: limit, output: output,
		answered: func() bool { return output.flooded || output.answered && proc.Unsent() == 0 },
		judge:    func(reply Reply, outcome process.Outcome) Reply { return l.judge(reply, outcome, limit) },
	})
	if output.remarked && reply.Cause == cause.Unknown {
		reply.Cause = cause.SecondAnswer
	}
	if err != nil || reply.Fault != "" {
		l.proc = nil
	} else {
		l.rest(l.setup.Ponder, output)
	}
	return reply, err
}

func (l *lines) judge(reply Reply, outcome process.Outcome, limit time.Duration) Reply {
	output := &l.output
	// Whatever comes from now on is for the log.
	defer output.stop()
	if output.answered && !output.remarked && output.turn != anyTurn && l.proc.Unread() >= len(l.message) {
		output.remarked = true
		output.log.Remark(unasked)
	}
	if outcome == process.Closed {
		output.endOutput()
	}
	switch {
	case output.flooded:
		return reply.fail(replay.Flood, "a line on stdout is longer than the limit of %d MiB", protocol.MaxLine>>20)
	case outcome == process.Overdue:
		return reply.late("answer", limit, whyLate(output, l.proc))
	case !output.answered:
		why := whyCrashed(output, l.proc)
		reply.Cause = why.cause
		return reply.fail(replay.Crash, "%s", why.words)
	}
	reply.Answer, reply.Raw = output.answer, output.answer
	if output.invalid != nil {
		return reply.fail(replay.Malformed, "%s", whyNotJSON(output.answer, output.invalid))
	}
	return reply
}

func (l *lines) Kill() {
	if l.reclaim(); l.proc != nil {
		l.output.stop()
		l.proc.Kill(&l.output)
		l.proc = nil
	}
}

func (l *lines) End(_ context.Context, end *End, keep bool) {
	l.reclaim()
	// In the sandbox, what a bot has written must not reach another game.
	keep = keep && l.reusable && !l.proc.HasWritten()
	var err error
	if l.end, err = appendEnd(l.end[:0], &l.setup, end, l.told); err != nil {
		l.end, keep = nil, false
	}
	if keep {
		l.proc.Rest()
	} else {
		l.Close()
	}
}

func (l *lines) Close() {
	if l.reclaim(); l.proc != nil {
		l.proc.Send(l.end)
	}
	l.running.Close()
}
