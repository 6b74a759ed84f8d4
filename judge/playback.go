package judge

import (
	"context"

	"github.com/gavel-judge/gavel/judge/game"
	"github.com/gavel-judge/gavel/judge/referee"
	"github.com/gavel-judge/gavel/judge/replay"
)

// A playback stands in for a game's own referee, and says what that one said in
// a replay, whatever the answers. It objects to nothing.
type playback struct {
	referee.Referee
	steps []referee.Step
}

func newPlayback(absent referee.Referee, r *replay.Replay) *playback {
	p := &playback{Referee: absent}
	for _, record := range r.Records {
		if step, ok := record.(*replay.Step); ok {
			p.steps = append(p.steps, step.Step)
			p.steps[len(p.steps)-1].Illegal = nil
		}
	}
	// A replay that is cut off may lack the step after its last turn.
	p.steps = append(p.steps, referee.Step{Over: true})
	return p
}

func (p *playback) Start(context.Context, *referee.Deal) (referee.Session, *referee.Step, error) {
	return &playbackSession{p.steps}, &p.steps[0], nil
}

type playbackSession struct{ steps []referee.Step }

func (s *playbackSession) Next(_ context.Context, answers []referee.Answer) (*referee.Step, error) {
	for i := range answers {
		answers[i].Tidy()
	}
	s.steps = s.steps[1:]
	return &s.steps[0], nil
}

func (*playbackSession) Declare(int, []byte) game.Declaration { return game.Declaration{} }
func (*playbackSession) State() game.State                    { return nil }
func (*playbackSession) Close()                               {}
