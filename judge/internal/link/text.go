package link

import (
	"context"
	"encoding/json"
	"fmt"
	"time"

	"github.com/gavel-judge/gavel/internal/text"
	"github.com/gavel-judge/gavel/judge/internal/cause"
	"github.com/gavel-judge/gavel/judge/internal/process"
	"github.com/gavel-judge/gavel/judge/replay"
	"github.com/gavel-judge/gavel/protocol"
)

const (
	// maxEarly is how much a bot may have written when it is sent a new request.
	maxEarly = 16 << 10
	// maxGameText keeps a bot's answers from making a replay too large to read.
	maxGameText = 64 << 20
)

const ahead = "the answer, or its start, was written before the request was read: every line on stdout counts as an answer, so write all else to stderr"

// plainText is the Link to a bot that speaks text. Its stdout is one stream, of
// which each answer is the next part. To drop what came early would make a game
// depend on whether the pause fell before a surplus line or after it.
type plainText struct {
	running
	program Program
	setup   Setup
	// reusable is the game's word, and kept is set if the process has had a game before.
	reusable, kept bool

	output   textScanner
	answer   textAnswer
	answered int  // bytes, in this game
	remarked bool // on an answer that came early
}

// NewText returns a Link that passes on a referee's text, and nothing else. If
// reusable is set, that text tells a bot when another game begins.
func NewText(program Program, reusable bool) Link {
	return &plainText{program: program, reusable: reusable}
}

// Setup only starts the bot. It loads on the clock of its first answer.
func (p *plainText) Setup(_ context.Context, setup *Setup) (reply Reply, err error) {
	proc := p.proc
	*p = plainText{program: p.program, reusable: p.reusable, kept: proc != nil, setup: *setup, output: textScanner{log: setup.Log}}
	if p.kept {
		// What it wrote since is about another game.
		proc.Drain(process.Discard)
	} else if proc, reply, err = p.program.start(&setup.Conditions); proc == nil {
		return reply, err
	}
	p.proc = proc
	p.rest(setup.Ponder, &p.output)
	return reply, nil
}

func (p *plainText) Turn(ctx context.Context, turn *Turn) (Reply, error) {
	reply, err := p.ask(ctx, turn)
	// A kept process that fails at once is replaced at no cost to the bot, so
	// that a result never depends on which games came before.
	if err != nil || reply.Fault == "" || !p.kept || p.answered > 0 {
		return reply, err
	}
	p.setup.Log.Remark("the kept process was replaced: " + reply.Detail)
	if reply, err = p.Setup(ctx, new(p.setup)); p.proc == nil {
		return reply, err
	}
	return p.ask(ctx, turn)
}

func (p *plainText) ask(ctx context.Context, turn *Turn) (Reply, error) {
	p.reclaim()
	proc, output, limit := p.proc, &p.output, turn.limit(&p.setup)
	if p.answered == 0 {
		limit = p.setup.Limit
	}
	proc.Drain(output)
	output.listen(turn.Lines, turn.Until)
	// Without new text, the referee only reads on. And what leads up to the line
	// that ends an answer may be anything, such as an engine's greeting.
	early := len(turn.Text) > 0 && (output.whole() || turn.Until == "" && len(output.pending) > 0)
	endless := early && len(output.pending) > maxEarly
	reply, err := p.setup.ask(ctx, proc, request{
		message: turn.Text, limit: limit, output: output,
		answered: func() bool { return endless || output.flooded || output.whole() && proc.Unsent() == 0 },
		judge: func(reply Reply, outcome process.Outcome) Reply {
			if endless {
				reply.Raw = output.pending
				return reply.fail(replay.Flood, "it prints without waiting for its input: more than %d KiB were on stdout before the request", maxEarly>>10)
			}
			return p.judge(reply, outcome, limit)
		},
	})
	if err != nil || reply.Fault != "" {
		p.proc = nil
		return reply, err
	}
	unread := !p.remarked && len(turn.Text) > 0 && proc.Unread() >= len(turn.Text)
	p.rest(p.setup.Ponder, output)
	if !p.remarked && (early || unread) {
		p.remarked = true
		p.setup.Log.Remark(ahead)
	}
	if p.remarked {
		reply.Cause = cause.SecondAnswer
	}
	return reply, nil
}

func (p *plainText) judge(reply Reply, outcome process.Outcome, limit time.Duration) Reply {
	output := &p.output
	if outcome == process.Closed {
		output.endOutput()
	}
	reply.Raw = output.pending
	switch {
	case output.flooded && len(output.pending)-output.scanned > protocol.MaxLine:
		return reply.fail(replay.Flood, "a line on stdout is longer than the limit of %d MiB", protocol.MaxLine>>20)
	case output.flooded:
		return reply.fail(replay.Flood, "it prints without end: its answer is longer than the limit of %d MiB", maxText>>20)
	case outcome == process.Overdue:
		return reply.late("answer", limit, p.whyLate())
	case !output.whole() && output.found > 0:
		return reply.fail(replay.Crash, "it %s after %s", p.proc.Ending(output), output.progress())
	case !output.whole():
		return reply.fail(replay.Crash, "it %s without answering", p.proc.Ending(output))
	}
	reply.Raw = output.take()
	reply.Answer = p.answer.encode(reply.Raw)
	if p.answered += len(reply.Answer); p.answered > maxGameText {
		return reply.fail(replay.Flood, "its answers go past the limit of %d MiB in one game", maxGameText>>20)
	}
	return reply
}

// whyLate explains a timeout, from what the bot wrote and what it is doing.
func (p *plainText) whyLate() explanation {
	output := &p.output
	switch waits := p.proc.WaitsForInput(); {
	case p.proc.WroteLate():
		return wroteLate
	case output.whole():
		return notReading
	case len(output.pending) > output.scanned && (waits || output.found == 0):
		return explanation{words: "it began a line but did not end it: write a newline after each line, then flush stdout"}
	case output.found > 0 && waits:
		return explanation{words: fmt.Sprintf("it is waiting for input after %s: print the whole answer, then flush stdout", output.progress())}
	case output.found > 0:
		return explanation{cause.Slow, fmt.Sprintf("it had written %s, and either was still busy or had not flushed stdout", output.progress())}
	case waits:
		return explanation{words: "it is waiting for input, but its answer never arrived: flush stdout after each answer, and read no more than the referee sends"}
	case p.proc.Unread() > 1:
		return notReading
	}
	return stillBusy
}

func (p *plainText) Kill() {
	if p.reclaim(); p.proc != nil {
		p.proc.Kill(&p.output)
		p.proc = nil
	}
}

// End passes on what the bot was last told. A bot that might answer that, or that
// has answered out of turn, is not kept: its words would reach the next game.
func (p *plainText) End(_ context.Context, end *End, keep bool) {
	p.reclaim()
	if keep && p.reusable && len(end.Text) == 0 && !p.remarked && !p.proc.HasWritten() {
		p.proc.Rest()
		return
	}
	p.proc.Send(end.Text)
	p.Close()
}

// A textAnswer is the JSON form of a text bot's answer.
type textAnswer []byte

func (a *textAnswer) Write(p []byte) (int, error) {
	*a = append(*a, p...)
	return len(p), nil
}

// encode makes it {"text":…}, in valid UTF-8.
func (a *textAnswer) encode(lines []byte) []byte {
	*a = append((*a)[:0], `{"text":`...)
	encoder := json.NewEncoder(a)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(string(lines)) // A string always encodes.
	(*a)[len(*a)-1] = '}'             // in place of the encoder's newline
	return *a
}

// progress says how far an answer has come.
func (s *textScanner) progress() string {
	if s.until != "" {
		return fmt.Sprintf("%s, none of which starts with %q", text.Count(s.found, "line"), text.Clip(s.until, 60))
	}
	return fmt.Sprintf("%s of the %s that were asked for", text.Number(s.found), text.Count(s.lines, "line"))
}
