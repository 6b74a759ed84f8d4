package check

import (
	"bytes"
	"context"
	"hash/crc32"
	"maps"
	"slices"

	json "github.com/goccy/go-json"

	"github.com/gavel-judge/gavel/internal/strictjson"
	"github.com/gavel-judge/gavel/judge/game"
	"github.com/gavel-judge/gavel/judge/referee"
	"github.com/gavel-judge/gavel/judge/replay"
)

// A recording is one game as its referee saw it.
type recording struct {
	deal referee.Deal
	// ready is, by seat, the answer to its setup.
	ready map[int][]byte
	// answers[n] are those to steps[n].
	steps   []digest
	answers [][]answer
}

// An answer is kept with the shape of its ask.
type answer struct {
	referee.Answer
	shape
}

// A shape says where a text bot's answer ends. It is the same for all JSON asks.
type shape struct {
	lines int
	until string
}

func shapeOf(ask *referee.Ask) shape {
	if ask.Lines != nil {
		return shape{lines: *ask.Lines}
	}
	return shape{lines: 1, until: ask.Until}
}

// A digest has a checksum for each member of a step, since a long game's steps are too large to keep.
type digest map[string]uint32

func digestOf(step *referee.Step) digest {
	data, _ := json.Marshal(step) // It was read from JSON.
	d := digest{}
	for key, value := range strictjson.Value(data).Members() {
		d[string(key)] = crc32.ChecksumIEEE(value)
	}
	return d
}

// differences returns the members in which two steps differ.
func (d digest) differences(other digest) []string {
	all := maps.Clone(d)
	maps.Copy(all, other)
	return slices.DeleteFunc(slices.Sorted(maps.Keys(all)), func(key string) bool { return d[key] == other[key] })
}

// A recorder is a referee that fills in a recording of its one game.
type recorder struct {
	referee.Referee
	into *recording
}

func (r recorder) Start(ctx context.Context, deal *referee.Deal) (referee.Session, *referee.Step, error) {
	session, step, err := r.Referee.Start(ctx, deal)
	if err != nil {
		return nil, nil, err
	}
	*r.into = recording{deal: *deal, ready: map[int][]byte{}, steps: []digest{digestOf(step)}}
	return &recordedSession{session, r.into, step}, step, nil
}

type recordedSession struct {
	referee.Session
	into *recording
	step *referee.Step
}

func (s *recordedSession) Declare(seat int, ready []byte) game.Declaration {
	s.into.ready[seat] = bytes.Clone(ready)
	return s.Session.Declare(seat, ready)
}

func (s *recordedSession) Next(ctx context.Context, answers []referee.Answer) (_ *referee.Step, err error) {
	kept := make([]answer, len(answers))
	for i, a := range answers {
		a.Move = bytes.Clone(a.Move)
		kept[i] = answer{a, shapeOf(&s.step.Ask[i])}
	}
	if s.step, err = s.Session.Next(ctx, answers); err == nil {
		s.into.answers, s.into.steps = append(s.into.answers, kept), append(s.into.steps, digestOf(s.step))
	}
	return s.step, err
}

// A rerun is a recorded game that is played again without its bots.
type rerun struct {
	session referee.Session
	step    *referee.Step
	// left is, by seat, the recorded answers that have not been used.
	left [][]answer
	// retired is set for a seat that the judge would ask no more, and faulted for one that has lost a turn.
	retired, faulted []bool
	forfeit, text    bool
}

// start begins a rerun, whose session must be closed.
func (r *recording) start(ctx context.Context, g referee.Referee) (*rerun, error) {
	session, step, err := g.Start(ctx, &r.deal)
	if err != nil {
		return nil, err
	}
	seats := r.deal.Seats
	again := &rerun{
		session: session, step: step, left: make([][]answer, seats), retired: make([]bool, seats), faulted: make([]bool, seats),
		forfeit: r.deal.Clock.Forfeit, text: g.Info().Dialect == referee.Text,
	}
	for seat, ready := range r.ready {
		session.Declare(seat, ready)
	}
	for _, answers := range r.answers {
		for _, a := range answers {
			again.left[a.Seat] = append(again.left[a.Seat], a)
		}
	}
	return again, nil
}

// answers gives each seat that is asked its next recorded answer. A seat that has
// none that fits is retired, so that the referee gets only what a judge could send.
func (r *rerun) answers() []referee.Answer {
	answers := make([]referee.Answer, len(r.step.Ask))
	for i := range answers {
		ask := &r.step.Ask[i]
		left := r.left[ask.Seat]
		if r.retired[ask.Seat] = r.retired[ask.Seat] || len(left) == 0 || left[0].shape != shapeOf(ask); r.retired[ask.Seat] {
			answers[i] = referee.Answer{Seat: ask.Seat, Fault: string(replay.Retired)}
		} else {
			answers[i], r.left[ask.Seat] = left[0].Answer, left[1:]
		}
	}
	return answers
}

func (r *rerun) next(ctx context.Context, answers []referee.Answer) (err error) {
	if r.step, err = r.session.Next(ctx, answers); err != nil {
		return err
	}
	for _, a := range answers {
		lost := a.Fault != "" || r.step.Against(a.Seat) != nil
		r.faulted[a.Seat] = r.faulted[a.Seat] || lost
		r.retired[a.Seat] = r.retired[a.Seat] || r.forfeit && lost || r.text && a.Fault != ""
	}
	return nil
}

// advance plays that many steps, or fewer if the game ends.
func (r *rerun) advance(ctx context.Context, steps int) error {
	for ; steps > 0 && !r.step.Over; steps-- {
		if err := r.next(ctx, r.answers()); err != nil {
			return err
		}
	}
	return nil
}
