package judge_test

import (
	"bytes"
	"context"
	"sync"
	"testing"

	"github.com/gavel-judge/gavel/internal/testbot"
	"github.com/gavel-judge/gavel/internal/testenv"
	"github.com/gavel-judge/gavel/judge"
	"github.com/gavel-judge/gavel/judge/replay"
)

type sharedBuffer struct {
	sync.Mutex
	bytes.Buffer
}

func (b *sharedBuffer) Write(data []byte) (int, error) {
	b.Lock()
	defer b.Unlock()
	return b.Buffer.Write(data)
}

func TestNoRecordIsHeldBackThroughALongTurn(t *testing.T) {
	t.Parallel()
	g := deal(t, judge.Options{Limits: replay.Limits{TurnMS: 600_000, SetupMS: 600_000}}, testbot.New(t, "quick"), testbot.New(t, "slow", "turn5:hang"))
	ctx, cancel := context.WithCancel(t.Context())
	var out sharedBuffer
	var playing sync.WaitGroup
	defer playing.Wait()
	defer cancel()
	playing.Go(func() {
		var j judge.Judge
		defer j.Close()
		_, _ = j.Play(ctx, g, &out)
	})
	testenv.Eventually(t, "the record of turn 4", func() bool {
		out.Lock()
		defer out.Unlock()
		return bytes.Contains(out.Bytes(), []byte(`{"type":"turn","turn":4,`))
	})
}
