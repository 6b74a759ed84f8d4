package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"

	"github.com/gavel-judge/gavel/judge/game"
	"github.com/gavel-judge/gavel/judge/replay"
	"github.com/gavel-judge/gavel/judge/viewer"
)

const stepPrompt = "Enter: next turn   N: to turn N   f: next fault   a: all   q: quit "

// mostPictures is the longest game whose board is drawn after every turn. That
// of a longer one is drawn where the stepper stops, and at the end.
const mostPictures = 100

var errQuit = errors.New("the user has seen enough")

// A stepper prints a game record by record, and waits for Enter after each turn,
// or after all the turns that are taken at once.
type stepper struct {
	terminal viewer.Terminal
	print    func(string)
	// keys is nil when there is nobody to wait for.
	keys *bufio.Reader

	length  int // in turns, or 0 if that is not known
	first   int // the turn to start showing at
	turns   int // seen so far
	until   int // the next turn to stop after
	toFault bool

	// unruled counts the turns that await their ruling, and faulty says whether any has a fault.
	unruled int
	faulty  bool
}

func newStepper(out *os.File, board game.Board, wait bool) *stepper {
	s := &stepper{terminal: viewer.Terminal{Colour: useColour(out), Board: board}, print: func(lines string) { printf("%s", lines) }}
	if out != os.Stdout {
		s.print = func(lines string) { fmt.Fprint(out, lines) }
	}
	if wait {
		s.keys = bufio.NewReader(os.Stdin)
	}
	return s
}

func (s *stepper) show(ctx context.Context, record replay.Record, state game.State) error {
	lines := s.terminal.Record(record, state)
	if _, isHeader := record.(*replay.Header); isHeader || s.turns >= s.first {
		s.print(lines)
	}
	ruled, more := s.follow(record, state)
	if !ruled || s.turns <= s.first {
		return ctx.Err()
	}
	stop := more && s.keys != nil && s.turns > s.until && (!s.toFault || s.faulty)
	if stop || !more || max(s.length, s.turns) <= mostPictures {
		s.print(s.terminal.Picture())
	}
	if stop {
		return s.await(ctx)
	}
	return errors.Join(ctx.Err(), stdout.failure())
}

// follow reports whether a record brings a new position, and whether the game goes on from it.
func (s *stepper) follow(record replay.Record, state game.State) (ruled, more bool) {
	switch r := record.(type) {
	case *replay.Turn:
		s.faulty = s.unruled > 0 && s.faulty || r.Fault.Counts()
		s.turns++
		s.unruled++
		if ruled = state != nil; ruled { // A built-in game has no steps: its turns are ruled already.
			_, more = state.Next()
			s.length = state.Turns()
		}
	case *replay.Step:
		ruled, more = s.unruled > 0 || r.Over, !r.Over
	}
	if ruled {
		s.unruled = 0
	}
	return ruled, more
}

func (s *stepper) await(ctx context.Context) error {
	key, err := s.readKey(ctx)
	s.until, _ = strconv.Atoi(key) // Any other key stops at the next turn.
	s.toFault = key == "f"
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case key == "q":
		return errQuit
	case key == "a" || err != nil:
		s.keys = nil
	}
	return nil
}

func (s *stepper) readKey(ctx context.Context) (string, error) {
	type typed struct {
		line string
		err  error
	}
	var got typed
	if isTerminal(os.Stdin) && isTerminal(os.Stderr) {
		fmt.Fprint(os.Stderr, stepPrompt)
		defer func() { fmt.Fprint(os.Stderr, wipePrompt(got.line)) }()
	}
	// A read of a terminal cannot be cancelled, so after Ctrl-C this goroutine
	// ends with the process.
	read := make(chan typed, 1)
	go func() {
		line, err := s.keys.ReadString('\n')
		read <- typed{line, err}
	}()
	select {
	case <-ctx.Done():
		return "", ctx.Err()
	case got = <-read:
		return strings.ToLower(strings.TrimSpace(got.line)), got.err
	}
}

// wipePrompt returns what erases the prompt at which line was typed. Enter has
// moved the cursor on from it, and Ctrl-C and Ctrl-D have not.
func wipePrompt(line string) string {
	if strings.HasSuffix(line, "\n") {
		return "\x1b[A\r\x1b[K"
	}
	return "\r\x1b[K"
}

func turnsIn(r *replay.Replay) (turns int) {
	for _, record := range r.Records {
		if _, ok := record.(*replay.Turn); ok {
			turns++
		}
	}
	return turns
}
