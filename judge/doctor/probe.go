package doctor

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"strconv"
	"time"

	"github.com/gavel-judge/gavel/internal/text"
	"github.com/gavel-judge/gavel/judge/internal/process"
	"github.com/gavel-judge/gavel/judge/internal/sandbox"
)

// probeWord is the first argument of a probe, and its role is the second.
const probeWord = "__probe"

// A probe answers each line on its stdin with a number, which its role gives.
func init() {
	if len(os.Args) != 3 || os.Args[1] != probeWord {
		return
	}
	role := confinedRole(os.Args[2])
	if role == nil {
		role = compute
	}
	fmt.Println(0) // It is ready.
	for requests := bufio.NewScanner(os.Stdin); requests.Scan(); {
		fmt.Println(role())
	}
	os.Exit(0)
}

var errProbeEnded = errors.New("the probe ended")

// A probe is the judge's side of one.
type probe struct {
	*process.Process
	stdout, stderr []byte
}

// startProbe returns a probe that is ready for a request. The caller must Kill it.
func startProbe(ctx context.Context, pool *process.Pool, role string, spec *sandbox.Spec) (*probe, error) {
	self, err := process.Self()
	if err != nil {
		return nil, err
	}
	started, err := pool.Start(process.Command{Path: self, Args: []string{self, probeWord, role}, Env: os.Environ(), Sandbox: spec})
	if err != nil {
		return nil, fmt.Errorf("cannot start a copy of gavel as a bot: %w", err)
	}
	p := &probe{Process: started}
	if _, _, err := p.exchange(ctx, nil); err != nil {
		p.Kill(process.Discard)
		return nil, err
	}
	return p, nil
}

// Receive makes a probe a process.Sink.
func (p *probe) Receive(stream process.Stream, data []byte) {
	if stream == process.Stdout {
		p.stdout = append(p.stdout, data...)
	} else {
		p.stderr = append(p.stderr, data...)
	}
}

func (p *probe) answered() bool { return bytes.HasSuffix(p.stdout, []byte("\n")) }

// ask has the probe play its role once. It returns the answer, and the time that
// a bot would have been charged for it.
func (p *probe) ask(ctx context.Context) (int, time.Duration, error) {
	return p.exchange(ctx, []byte("\n"))
}

func (p *probe) exchange(ctx context.Context, request []byte) (int, time.Duration, error) {
	p.stdout = nil
	outcome, timing, err := p.Ask(ctx, request, false, patience, p, p.answered)
	switch {
	case err != nil:
		return 0, 0, err
	case outcome == process.Overdue:
		return 0, 0, fmt.Errorf("the probe did not answer in %v: try again when the machine is less busy", patience)
	case outcome == process.Closed:
		ending := p.Ending(p)
		return 0, 0, fmt.Errorf("%w: it %s %s", errProbeEnded, ending, text.Clip(string(p.stderr), 200))
	}
	answer, err := strconv.Atoi(string(bytes.TrimSpace(p.stdout)))
	return answer, timing.Elapsed, err
}
