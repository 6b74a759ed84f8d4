package contest

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/gavel-judge/gavel/internal/testbot"
	"github.com/gavel-judge/gavel/judge"
	"github.com/gavel-judge/gavel/judge/bot"
	"github.com/gavel-judge/gavel/judge/game"
	"github.com/gavel-judge/gavel/judge/replay"
)

func TestMain(m *testing.M) { testbot.Main(m) }

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantError(t testing.TB, err error, words string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), words) {
		t.Fatalf("the error is %v, and should say %q", err, words)
	}
}

// small returns quick games with a clock that a busy machine cannot run out.
func small(maps ...string) judge.Settings {
	if maps == nil {
		maps = []string{"random:n=16,p=0.3"}
	}
	s, _, err := judge.Options{Maps: maps, Rules: map[string]string{"tokens": "2"}, Limits: replay.Limits{TurnMS: 20_000, SetupMS: 20_000}}.Settings(nil)
	return must(s, err)
}

// field returns n entrants that play at random.
func field(n int) []bot.Bot {
	bots := make([]bot.Bot, n)
	for i := range bots {
		bots[i] = must(bot.Parse(fmt.Sprintf("e%d=random", i), ".", "voronoi"))
	}
	return bots
}

func create(t testing.TB, spec Spec) *Folder {
	t.Helper()
	if spec.Settings.Game == "" {
		spec.Settings = small()
	}
	f, err := Create(filepath.Join(t.TempDir(), "c"), spec)
	check(t, err)
	return f
}

func played(t testing.TB, spec Spec) *Folder {
	t.Helper()
	f := create(t, spec)
	check(t, f.Run(t.Context(), Options{Jobs: 2}))
	return f
}

// files returns the content of everything in the games folder.
func files(f *Folder) map[string]string {
	all := map[string]string{}
	for _, e := range must(os.ReadDir(f.path(gamesDir))) {
		all[e.Name()] = string(must(os.ReadFile(f.path(gamesDir, e.Name()))))
	}
	return all
}

func edit(t testing.TB, path, old, with string) {
	t.Helper()
	data := must(os.ReadFile(path))
	if !bytes.Contains(data, []byte(old)) {
		t.Fatalf("%s does not hold %s", path, old)
	}
	check(t, os.WriteFile(path, bytes.Replace(data, []byte(old), []byte(with), 1), 0o644))
}

// anyPath compares reports without regard to where their replays lie.
var anyPath = cmpopts.IgnoreFields(Defeat{}, "Replay")

func wantAuditOK(t testing.TB, f *Folder) *Audit {
	t.Helper()
	a := must(must(Open(f.Dir)).Audit(t.Context()))
	if !a.OK {
		t.Fatalf("the audit finds %+v", a)
	}
	return a
}

func resultOf(fx Fixture, scores ...int64) *replay.Result {
	return &replay.Result{Index: &fx.Index, Scores: scores, Ranks: game.Ranks(scores), Faults: make([]int, len(scores))}
}

// A fakeQueue is a Remote whose games end as a test says, with no moves.
type fakeQueue struct {
	play func(context.Context, Fixture) ([]int64, error)

	mu      sync.Mutex
	room    int
	changed chan struct{}
	closed  bool
}

func (q *fakeQueue) Open(context.Context, *Folder, int) (Queue, error) { return q, nil }

func (q *fakeQueue) Room() (int, <-chan struct{}) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.changed == nil {
		q.changed = make(chan struct{})
	}
	return q.room, q.changed
}

func (q *fakeQueue) setRoom(n int) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.changed != nil {
		close(q.changed)
	}
	q.room, q.changed = n, nil
}

func (q *fakeQueue) Play(ctx context.Context, fx Fixture, g *judge.Game, out io.Writer) (*replay.Result, error) {
	scores, err := q.play(ctx, fx)
	if err != nil {
		return nil, err
	}
	result, w := resultOf(fx, scores...), replay.NewWriter(out)
	result.Players = g.Header().Names()
	if err := w.Write(g.Header()); err != nil {
		return nil, err
	}
	return result, w.Write(result)
}

func (q *fakeQueue) Close() error {
	q.closed = true
	return nil
}

// byPosition lets the later entrant win.
func byPosition(_ context.Context, fx Fixture) (scores []int64, _ error) {
	for _, e := range fx.Entrants {
		scores = append(scores, int64(e))
	}
	return scores, nil
}
