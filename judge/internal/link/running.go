package link

import (
	"time"

	"github.com/sourcegraph/conc"

	"github.com/gavel-judge/gavel/judge/internal/process"
)

// ponderDrain is how often the output of a pondering bot is read.
const ponderDrain = 2 * time.Millisecond

// running holds the process of a bot that lives from turn to turn.
type running struct {
	proc          *process.Process // nil when the bot is not running
	stopPondering func()           // set while a goroutine has the process
}

func (r *running) Ready() bool { return r.proc != nil }

// rest keeps the bot from working until its next turn. If it may ponder, it is read into
// output instead, so that it never blocks on a full pipe.
func (r *running) rest(ponder bool, output process.Sink) {
	if !ponder {
		r.proc.Rest()
		return
	}
	stop := make(chan struct{})
	var reader conc.WaitGroup
	reader.Go(func() {
		tick := time.NewTicker(ponderDrain)
		defer tick.Stop()
		for {
			select {
			case <-stop:
				return
			case <-tick.C:
				r.proc.Drain(output)
			}
		}
	})
	r.stopPondering = func() {
		close(stop)
		reader.Wait()
	}
}

// reclaim takes the process back from rest.
func (r *running) reclaim() {
	if r.stopPondering != nil {
		r.stopPondering()
		r.stopPondering = nil
	}
}

func (r *running) Close() {
	if r.reclaim(); r.proc != nil {
		r.proc.Dismiss()
		r.proc = nil
	}
}
