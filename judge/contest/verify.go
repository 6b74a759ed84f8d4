package contest

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"

	json "github.com/goccy/go-json"

	"github.com/gavel-judge/gavel/internal/strictjson"
	"github.com/gavel-judge/gavel/internal/text"
	"github.com/gavel-judge/gavel/judge"
	"github.com/gavel-judge/gavel/judge/replay"
)

// Verify checks that a replay is whole, is of the game that Folder.Game dealt,
// and agrees with the rules.
func Verify(g *judge.Game, r *replay.Replay) error { return VerifyContext(context.Background(), g, r) }

// VerifyContext is Verify, which may run the game's own referee, until ctx ends.
func VerifyContext(ctx context.Context, g *judge.Game, r *replay.Replay) error {
	if err := compareHeaders(r.Header, g.Header()); err != nil {
		return err
	}
	return r.VerifyWith(ctx, g.Game, g.Board)
}

func compareHeaders(got, want *replay.Header) error {
	// A worker may confine bots that the contest would have left free.
	if got.Worker != "" && got.Limits.Sandbox && !want.Limits.Sandbox {
		want.Limits.Sandbox, want.Limits.Memory = true, got.Limits.Memory
	}
	switch {
	case got.Index == nil && want.Index != nil:
		return errors.New("it has no index, so it is not from a contest")
	case want.Index != nil && *got.Index != *want.Index:
		return fmt.Errorf("it is game %d, not game %d", *got.Index, *want.Index)
	case got.Game != want.Game || !got.Info().Agrees(want.Info()):
		return errors.New("it is of another game than the plan's")
	case got.Info().SHA256 != want.Info().SHA256 && !slices.Contains(want.Info().Earlier, got.Info().SHA256):
		return errors.New("its game has another hash than the plan's")
	case got.Seed != want.Seed:
		return fmt.Errorf("its seed is %d, and the plan's is %d", got.Seed, want.Seed)
	case !sameJSON(got.Rules, want.Rules):
		return fmt.Errorf("its rules are not the plan's: they are %s, and the plan has %s", brief(got.Rules), brief(want.Rules))
	case !sameJSON(got.Map, want.Map):
		return errors.New("its map is not the plan's")
	case got.Limits != want.Limits:
		return fmt.Errorf("its limits are %s, and the plan's are %s", brief(got.Limits), brief(want.Limits))
	case got.Unofficial && !want.Unofficial:
		return errors.New("it is unofficial: a seat had no clock")
	case len(got.Players) != len(want.Players):
		return fmt.Errorf("it has %d seats, and the plan has %d", len(got.Players), len(want.Players))
	}
	for seat, p := range got.Players {
		switch planned := want.Players[seat]; {
		case p.Name != planned.Name:
			return fmt.Errorf("seat %d is not %s, as the plan has it", seat, planned.Name)
		case p.SHA256 != planned.SHA256:
			return fmt.Errorf("seat %d has another hash than %s entered with", seat, planned.Name)
		case p.Flags != planned.Flags:
			return fmt.Errorf("seat %d has the flags %.100q, and the plan's are %.100q", seat, p.Flags, planned.Flags)
		case p.Seed != planned.Seed:
			return fmt.Errorf("seat %d has another seed than the plan's", seat)
		}
	}
	return nil
}

// brief writes a setting as contest.json has it, for a message.
func brief[T any](setting T) string {
	data, _ := json.Marshal(setting) // It came from JSON.
	return text.Clip(string(data), 200)
}

func sameJSON(a, b []byte) bool {
	if bytes.Equal(a, b) {
		return true
	}
	a, errA := compact(a)
	b, errB := compact(b)
	return errA == nil && errB == nil && bytes.Equal(a, b)
}

func compact(data []byte) ([]byte, error) {
	if _, err := strictjson.Parse(data); err != nil {
		return nil, err
	}
	var out bytes.Buffer
	err := json.Compact(&out, data)
	return out.Bytes(), err
}
