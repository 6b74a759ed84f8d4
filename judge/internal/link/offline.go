package link

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/gavel-judge/gavel/internal/strictjson"
	"github.com/gavel-judge/gavel/internal/text"
	"github.com/gavel-judge/gavel/judge/internal/cause"
	"github.com/gavel-judge/gavel/judge/internal/process"
	"github.com/gavel-judge/gavel/judge/replay"
)

// OfflineGame is the game that the offline protocol is for.
const OfflineGame = "punter"

// handshakeLimit is the time that each run has to start and say its name.
const handshakeLimit = 10 * time.Second

// stopLimit is the time for the last run under a chess clock, which has none for a turn.
const stopLimit = time.Second

// offline is the Link to an entry of the 2017 ICFP contest. Its program runs
// once for each exchange, and all that it remembers is the state that it sends.
type offline struct {
	program   Program
	handshake time.Duration
	setup     Setup

	ready bool
	state []byte
	// backlog is the inside of the list of moves that got no answer.
	backlog []byte
	// asked is how many moves there had been at its last turn, or -1.
	asked int

	output  framer
	message []byte
}

// NewOffline returns a Link that speaks the offline protocol of 2017.
func NewOffline(program Program) Link { return &offline{program: program, handshake: handshakeLimit} }

func (o *offline) Ready() bool { return o.ready }

func (o *offline) Setup(ctx context.Context, setup *Setup) (Reply, error) {
	o.setup, o.ready, o.backlog, o.asked = *setup, false, nil, -1
	reply, state, err := o.ask(ctx, setup.Limit, offlineSetup(setup))
	if err != nil || reply.Fault != "" {
		return reply, err
	}
	if ready := reply.Answer.Get("ready"); !ready.IsTrue() {
		return reply.fail(replay.Malformed, `the answer to a setup must be {"ready":%d,"state":…}, and its "ready" is %s`, setup.Seat, ready.Kind()), nil
	}
	o.ready = true
	o.remember(state)
	return reply, nil
}

func (o *offline) Turn(ctx context.Context, turn *Turn) (Reply, error) {
	o.backlog, o.asked = appendOfflineMoves(o.backlog, latestMoves(turn.History.last(o.setup.Players), o.setup.Players)), turn.Number
	reply, state, err := o.ask(ctx, turn.limit(&o.setup), []byte(`{"move":{"moves":[`), o.backlog, []byte(`]},"state":`), o.state, []byte("}"))
	// An object with neither a move nor a state is no answer, and must not wipe the state.
	if err == nil && reply.Fault == "" && (state != nil || hasOfflineMove(reply.Answer)) {
		o.backlog = o.backlog[:0]
		o.remember(state)
	}
	return reply, err
}

func (o *offline) remember(state []byte) {
	if state == nil {
		state = []byte("null")
	}
	o.state = append(o.state[:0], state...)
}

// ask runs the program for one request, and returns the state in its answer.
func (o *offline) ask(ctx context.Context, limit time.Duration, request ...[]byte) (Reply, []byte, error) {
	o.message = appendFrame(o.message[:0], request...)
	proc, greeting, err := o.greet(ctx)
	if proc == nil {
		return greeting, nil, err
	}
	// It can do nothing until it is resumed, so the judge's delay so far is not its own.
	proc.Pause()
	reply, err := o.exchange(ctx, proc, o.message, limit, "answer")
	if reply.Stalled += greeting.Stalled; err != nil || reply.Fault != "" {
		return reply, nil, err
	}
	// It is dead before the judge spends time on a state of megabytes.
	proc.Kill(&o.output)
	rest, state, err := splitState(o.output.body)
	if err != nil {
		return reply.fail(replay.Malformed, "%v", err), nil, nil
	}
	reply.Answer, reply.Raw = lineAnswer(rest), rest
	return reply, state, nil
}

// greet starts the program and shakes hands. If that fails there is no
// process, and the reply has the fault.
func (o *offline) greet(ctx context.Context) (*process.Process, Reply, error) {
	o.output.reset(o.setup.Log)
	proc, reply, err := o.program.start(&o.setup.Conditions)
	if proc == nil {
		return nil, reply, err
	}
	if reply, err = o.exchange(ctx, proc, nil, o.handshake, "handshake"); err != nil || reply.Fault != "" {
		return nil, reply, err
	}
	hello, _ := strictjson.Parse(trim(o.output.body))
	if _, named := hello.Get("me").Text(); !named {
		proc.Kill(&o.output)
		return nil, reply.fail(replay.Malformed, `each run must start with the handshake {"me":"name"}, and N must count its bytes`), nil
	}
	proc.Send(appendFrame(nil, []byte(`{"you":`), hello.Get("me"), []byte("}")))
	o.output.next()
	return proc, reply, nil
}

// exchange sends the run's one request, if there is any, and waits for a
// message, which the reply has as Raw. Stdin closes behind the request, since
// some entries read it to the end.
func (o *offline) exchange(ctx context.Context, proc *process.Process, message []byte, limit time.Duration, what string) (Reply, error) {
	output := &o.output
	return o.setup.ask(ctx, proc, request{
		message: message, last: message != nil, limit: limit, output: output,
		answered: func() bool { return output.fault != "" || output.whole() && proc.Unsent() == 0 },
		judge: func(reply Reply, outcome process.Outcome) Reply {
			switch reply.Raw = output.body; {
			case output.fault != "":
				reply.Raw = output.junk
				return reply.fail(output.fault, "%s", output.detail)
			case outcome == process.Overdue:
				return reply.late(what, limit, o.whyLate(proc))
			case !output.whole():
				return o.crashed(reply, proc, what)
			}
			return reply
		},
	})
}

func (o *offline) crashed(reply Reply, proc *process.Process, what string) Reply {
	when := "before its " + what
	if o.output.open {
		when = "after " + o.progress()
	}
	return reply.fail(replay.Crash, "it %s %s", proc.Ending(&o.output), when)
}

func (o *offline) whyLate(proc *process.Process) explanation {
	switch {
	case proc.WroteLate():
		return wroteLate
	// Many entries stop reading at the closing brace, before the newline.
	case proc.Unread() > 1:
		return notReading
	case o.output.open:
		return explanation{words: "it had written " + o.progress() + ": count N in bytes, and flush stdout"}
	case !proc.WaitsForInput():
		return explanation{cause.Slow, "either it was still busy or asleep, or it had printed the message without flushing stdout"}
	}
	// After the handshake its stdin is closed, and nothing waits for that.
	return explanation{words: `it is waiting for input, but must speak first: write and flush {"me":"name"}, or leave out icfp: if it speaks gavel's own protocol`}
}

func (o *offline) progress() string {
	return fmt.Sprintf("%s of the %s that it announced", text.Number(len(o.output.body)), text.Count(o.output.length, "byte"))
}

// Kill has nothing to do: no process outlives its exchange.
func (o *offline) Kill() {}

// End runs the program once more for the stop, and gives it a turn's time to
// exit. Nothing that it does then is a fault.
func (o *offline) End(ctx context.Context, end *End, _ bool) {
	defer o.Close()
	// A seat that was not asked for its last turn is retired.
	if last := o.asked + o.setup.Players; o.asked >= 0 && last < end.History.Len() {
		return
	}
	proc, _, _ := o.greet(ctx)
	if proc == nil {
		return
	}
	stop := appendFrame(o.message[:0], offlineStop(end, o.setup.Seat, max(0, o.asked)), o.state, []byte("}"))
	_, _, _ = proc.Ask(ctx, stop, true, cmp.Or(o.setup.TurnLimit, stopLimit), process.Discard, func() bool { return false })
	proc.Kill(process.Discard)
}

func (o *offline) Close() { *o = offline{program: o.program, handshake: o.handshake} }
