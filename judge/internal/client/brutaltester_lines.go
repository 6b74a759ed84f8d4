package client

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/gavel-judge/gavel/internal/text"
	"github.com/gavel-judge/gavel/judge/referee"
)

// The lines that a referee for cg-brutaltester writes.
const (
	inputCommand  = "###Input"
	outputCommand = "###Output"
	errorCommand  = "###Error"
	endCommand    = "###End"
)

// A command is one of those lines.
type command struct {
	name string
	seat int
	// lines is what an ###Output asks for.
	lines int
	// words follow the seat of an ###Error. Referees start them with Lost for a
	// seat that is beaten, which is no fault of its bot.
	words string
	lost  bool
	// ranks are those of an ###End, by seat.
	ranks []int
}

func parseCommand(line string, seats int) (c command, err error) {
	fields := strings.Fields(line)
	c.name, fields = fields[0], fields[1:]
	switch c.name {
	case endCommand:
		c.ranks, err = parseEnd(fields, seats)
		return c, err
	case inputCommand, outputCommand, errorCommand:
	default:
		return c, fmt.Errorf("a line that starts with ### must be %s, %s, %s or %s", inputCommand, outputCommand, errorCommand, endCommand)
	}
	if len(fields) == 0 {
		return c, errors.New("it names no seat")
	}
	if c.seat, err = parseSeat(fields[0], seats); err != nil {
		return c, err
	}
	switch fields = fields[1:]; c.name {
	case errorCommand:
		c.words, c.lost = strings.Join(fields, " "), len(fields) > 0 && fields[0] == "Lost"
	case outputCommand:
		if len(fields) > 0 {
			c.lines, err = strconv.Atoi(fields[0])
		}
		if len(fields) == 0 || err != nil || c.lines < 0 || c.lines > referee.MaxLines {
			return c, fmt.Errorf("the seat must be followed by a number of lines, of at most %s", text.Number(referee.MaxLines))
		}
	}
	return c, nil
}

func parseSeat(word string, seats int) (int, error) {
	seat, err := strconv.Atoi(word)
	if err != nil || seat < 0 || seat >= seats {
		return 0, fmt.Errorf("there is no seat %s: the seats are 0 to %d", text.Shell(text.Clip(word, 20)), seats-1)
	}
	return seat, nil
}

// parseEnd reads groups of tied seats, from the best to the worst.
func parseEnd(groups []string, seats int) ([]int, error) {
	ranks := make([]int, seats)
	for i, group := range groups {
		for _, digit := range group {
			seat, err := parseSeat(string(digit), seats)
			if err != nil {
				return nil, err
			}
			if ranks[seat] != 0 {
				return nil, fmt.Errorf("it ranks seat %d twice", seat)
			}
			ranks[seat] = i + 1
		}
	}
	if seat := slices.Index(ranks, 0); seat >= 0 {
		return nil, fmt.Errorf("it leaves out seat %d: list every seat, from the best to the worst", seat)
	}
	return ranks, nil
}

// ErrNoSeed is the cause of a failure, if the referee reads ###Seed as ###Start.
var ErrNoSeed = errors.New("it takes no seed: add repeatable = false to game.toml")

// seedPatience is how long a referee that has read its seed may be busy with it.
const seedPatience = time.Second

// sendSeed sends ###Seed. Some referees mistake it for ###Start, and would then
// read the real ###Start as a bot's answer. So sendSeed watches for that, until
// one process of this referee has been seen to wait for ###Start.
func (s *brutalSession) sendSeed(ctx context.Context) error {
	conn := s.conn
	conn.proc.Send(fmt.Appendf(nil, "###Seed %d\n", s.deal.Seed&math.MaxInt32))
	for deadline, read := time.Now().Add(conn.limit), false; !s.program.takesSeed.Load() && ctx.Err() == nil; time.Sleep(time.Millisecond) {
		// These come first: a referee that waits has written all that it is going to.
		unread := conn.proc.Unread() > 0
		waits := !unread && conn.proc.WaitsForInput()
		conn.proc.Drain(conn)
		switch {
		case bytes.Contains(conn.pending, []byte(inputCommand)) || bytes.Contains(conn.pending, []byte(outputCommand)):
			return breachf("it began the game at ###Seed, before ###Start, so %w", ErrNoSeed)
		case !conn.proc.Running():
			return breachf("%w when it had been sent only ###Seed. If it starts when you run it yourself, it may have read that as ###Start, so %s", conn.ended(), ErrNoSeed.Error())
		case waits || read && time.Now().After(deadline):
			s.program.takesSeed.Store(true)
		case time.Now().After(deadline) || len(conn.pending) > referee.MaxStepBytes:
			return nil // Its first step shows what is wrong.
		case !unread && !read:
			deadline, read = time.Now().Add(seedPatience), true
		}
	}
	return ctx.Err()
}
