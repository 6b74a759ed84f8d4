package link

import (
	"context"
	"errors"

	"github.com/gavel-judge/gavel/judge/internal/cause"
	"github.com/gavel-judge/gavel/judge/internal/handin"
	"github.com/gavel-judge/gavel/judge/replay"
)

// unbuilt is the Link to a bot that was brought to its game as source.
type unbuilt struct {
	Link
	build func(context.Context) (Link, error)
}

// NewUnbuilt returns a Link that becomes the one that build returns, before the
// first setup's clock starts. Source that does not build fails every setup.
func NewUnbuilt(build func(context.Context) (Link, error)) Link {
	return &unbuilt{Link: NewLines(Program{}), build: build}
}

func (u *unbuilt) Setup(ctx context.Context, setup *Setup) (Reply, error) {
	if u.build != nil {
		built, err := u.build(ctx)
		if refusal := new(handin.Error); errors.As(err, &refusal) && refusal.Cause != handin.MissingTool {
			setup.Log.Add([]byte(refusal.Output))
			return Reply{Cause: cause.Unbuilt}.fail(replay.Crash, "%s", refusal.Reason), nil
		} else if err != nil {
			return Reply{}, err
		}
		u.Link, u.build = built, nil
	}
	return u.Link.Setup(ctx, setup)
}
