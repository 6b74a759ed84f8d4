package check

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/gavel-judge/gavel/internal/text"
	"github.com/gavel-judge/gavel/judge"
	"github.com/gavel-judge/gavel/judge/internal/outcome"
	"github.com/gavel-judge/gavel/judge/referee"
	"github.com/gavel-judge/gavel/judge/replay"
)

const (
	// An answer is replaced within the first maxLeadIn steps, and the game then
	// goes on for at most maxFollowUp, in which the harm may show.
	maxLeadIn   = 500
	maxFollowUp = 200
	toTheEnd    = math.MaxInt
)

const mendFaults = `An answer has either "move" (or "text") or "fault". Decide what a lost turn costs, and go on or end the game. ` +
	`A retired seat never answers again, so do not wait for it.`

// withRerun plays a recording again, as one game of the trial.
func (c *gameChecker) withRerun(ctx context.Context, recorded *recording, play func(*rerun) error) error {
	if err := c.report.nextGame(); err != nil {
		return err
	}
	r, err := recorded.start(ctx, c.referee)
	if err != nil {
		return err
	}
	defer r.session.Close()
	return play(r)
}

// unplayed returns a round's game with no answers, so that every seat is retired.
func (c *gameChecker) unplayed(deal judge.Deal) *recording {
	return &recording{deal: referee.Deal{Seats: c.seats, Seed: deal.Seed, Rules: deal.Variant.Rules, Board: deal.Board, Clock: c.settings.Limits.Clock()}}
}

// tryNoBots makes the sample of a game without baselines.
func (c *gameChecker) tryNoBots(ctx context.Context) error {
	deal, err := c.deal(0)
	if err != nil {
		return err
	}
	recorded := &recording{}
	c.report.current().Games++
	r, err := c.unplayed(deal).start(ctx, recorder{c.referee, recorded})
	if err != nil {
		return c.blame(err, "when a game was started", mendStart)
	}
	defer r.session.Close()
	c.observe(r.step, deal.Seed)
	if err := r.advance(ctx, toTheEnd); err != nil {
		return c.blame(err, "when every seat was retired", mendFaults)
	}
	c.sample = recorded
	return nil
}

// trySameSeed gives the sample's answers to a new process, and then to the same one again.
func (c *gameChecker) trySameSeed(ctx context.Context) error {
	c.referee.Close()
	for _, attempt := range []struct{ when, advice string }{
		{"when the same seed and answers were given to a new process", `Take all randomness from the seed. Do not read a clock, or depend on ` +
			`the order of a set or a hash map. If the game cannot be repeated, say repeatable = false in game.toml.`},
		{"when the same game was played twice in one process", `A referee that says "reusable":true must forget the last game at each "start".`},
	} {
		err := c.withRerun(ctx, c.sample, func(r *rerun) error {
			for n, want := range c.sample.steps {
				if n > 0 {
					if err := r.next(ctx, r.answers()); err != nil {
						return err
					}
				}
				if keys := want.differences(digestOf(r.step)); len(keys) > 0 {
					for i := range keys {
						keys[i] = strconv.Quote(keys[i])
					}
					detail := "it differs from the first time in " + text.List(keys, "and")
					return c.report.fail(GameProblem{When: attempt.when, Step: &n, Detail: detail, Advice: attempt.advice})
				}
			}
			return nil
		})
		if err != nil {
			return c.blame(err, attempt.when, attempt.advice)
		}
	}
	return nil
}

// places returns the steps whose answers are replaced: early, midway and late. It
// mixes odd and even steps, so that more than one seat is tried when seats take turns.
func (c *gameChecker) places() []int {
	last := min(len(c.sample.answers), maxLeadIn) - 1
	places := slices.DeleteFunc([]int{0, 1, last / 2, last}, func(n int) bool { return n > last || n < 0 })
	slices.Sort(places)
	return slices.Compact(places)
}

// replace plays the sample with another answer to one ask of a step, and reports
// whether the referee ruled that answer illegal.
func (c *gameChecker) replace(ctx context.Context, step, ask int, with referee.Answer) (illegal bool, err error) {
	err = c.withRerun(ctx, c.sample, func(r *rerun) error {
		// A game that is not repeatable may have gone another way.
		if err := r.advance(ctx, step); err != nil || ask >= len(r.step.Ask) || shapeOf(&r.step.Ask[ask]) != c.sample.answers[step][ask].shape {
			return err
		}
		answers := r.answers()
		with.Seat = answers[ask].Seat
		answers[ask] = with
		if err := r.next(ctx, answers); err != nil {
			return err
		}
		illegal = r.step.Against(with.Seat) != nil
		return r.advance(ctx, maxFollowUp)
	})
	return illegal, err
}

// lastAnswered returns the last ask of a step that is a turn, or -1.
func lastAnswered(answers []answer) int {
	at := len(answers) - 1
	for at >= 0 && answers[at].lines == 0 {
		at--
	}
	return at
}

func (c *gameChecker) tryFaults(ctx context.Context) error {
	for _, step := range c.places() {
		ask := lastAnswered(c.sample.answers[step])
		if ask < 0 {
			continue
		}
		for _, fault := range []replay.Fault{replay.Timeout, replay.Crash, replay.Flood, replay.Memory, replay.Malformed} {
			lost := c.sample.answers[step][ask].Answer
			lost.Move, lost.Fault = nil, string(fault)
			if _, err := c.replace(ctx, step, ask, lost); err != nil {
				return c.blame(err, fmt.Sprintf(`when seat %d's answer to step %d was "fault":%q`, lost.Seat, step, fault), mendFaults)
			}
		}
	}
	for _, seat := range slices.Compact([]int{0, c.seats - 1}) {
		err := c.withRerun(ctx, c.sample, func(r *rerun) error { return c.retire(ctx, r, seat) })
		if err != nil {
			return c.blame(err, fmt.Sprintf("when seat %d was retired from the start", seat), mendFaults)
		}
	}
	err := c.withRerun(ctx, &recording{deal: c.sample.deal}, func(r *rerun) error { return r.advance(ctx, toTheEnd) })
	return c.blame(err, "when every seat was retired", mendFaults)
}

// retire plays a game in which one seat never moves, and warns if that seat wins.
func (c *gameChecker) retire(ctx context.Context, r *rerun, seat int) error {
	r.retired[seat] = true
	if err := r.advance(ctx, toTheEnd); err != nil {
		return err
	}
	result := outcome.New(c.seats, c.info.Best)
	if err := result.Add(r.step); err != nil || r.forfeit || c.seats == 1 || !r.faulted[seat] {
		return err
	}
	for other, rank := range result.Ranks(make([]int, c.seats), false) {
		if other != seat && (rank == 1 || r.faulted[other]) {
			return nil
		}
	}
	c.report.warn(`A seat that lost every turn beat seats that played. Check what a lost turn costs, and whether "best" in game.toml is right.`)
	return nil
}

func (c *gameChecker) tryJunk(ctx context.Context) error {
	const advice = `A bot may answer anything. Check the type and the range of each part of a move before using it, and list a bad one in the step's "illegal".`
	for _, step := range c.places() {
		ask := lastAnswered(c.sample.answers[step])
		if ask < 0 {
			continue
		}
		recorded := c.sample.answers[step][ask]
		for _, move := range junkFor(recorded, c.info.Dialect) {
			illegal, err := c.replace(ctx, step, ask, referee.Answer{MS: recorded.MS, BankMS: recorded.BankMS, Move: move})
			// This is only a warning: such referees are used unchanged, and few expect junk.
			if c.info.Protocol == referee.Brutaltester && errors.As(err, new(*referee.Failure)) {
				c.report.warn(fmt.Sprintf("It fails on an answer such as %s. A bot that prints such an answer would stop the whole run instead of losing.", text.Clip(string(move), 60)))
				return nil
			}
			if err != nil {
				return c.blame(err, fmt.Sprintf("when seat %d's answer to step %d was %s", recorded.Seat, step, text.Clip(string(move), 200)), advice)
			}
			c.objected = c.objected || illegal
		}
	}
	return nil
}

// tryCases starts a game on each map.
func (c *gameChecker) tryCases(ctx context.Context) error {
	for round := range c.settings.Maps {
		deal, err := c.deal(round)
		if err != nil {
			return err
		}
		// Playing the game to its end lets the next map reuse the process.
		err = c.withRerun(ctx, c.unplayed(deal), func(r *rerun) error { return r.advance(ctx, maxFollowUp) })
		if err != nil {
			return c.blame(err, "on the map "+deal.MapName, "Mend that map, or how the referee reads it.")
		}
	}
	return nil
}
