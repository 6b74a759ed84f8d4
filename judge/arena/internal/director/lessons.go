package director

import (
	"bytes"
	"context"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/gavel-judge/gavel/internal/text"
	"github.com/gavel-judge/gavel/judge"
	"github.com/gavel-judge/gavel/judge/bot"
	"github.com/gavel-judge/gavel/judge/internal/build"
)

const (
	// An exchange keeps this many lines from a game's start, and its last.
	exchangeLines = 12
	exchangeWidth = 1200
	// exchangeTime cuts a slow game short.
	exchangeTime = time.Minute
)

// An onDemand is worked out once, in the background, after a page has first asked for it.
type onDemand[T any] struct {
	wanted atomic.Bool
	value  atomic.Pointer[T]
}

// get returns nil until the value is there.
func (o *onDemand[T]) get(d *Director) *T {
	if !o.wanted.Swap(true) {
		d.Wake()
	}
	return o.value.Load()
}

// step returns a step for Director.repeat.
func (o *onDemand[T]) step(d *Director, work func(context.Context) (T, error)) func(context.Context) (bool, error) {
	return func(ctx context.Context) (bool, error) {
		if !o.wanted.Load() || o.value.Load() != nil {
			return false, nil
		}
		value, err := work(ctx)
		if err == nil {
			o.value.Store(&value)
			d.Wake()
		}
		return false, err
	}
}

// Languages returns what this machine can run, or nil while that is being found out.
func (d *Director) Languages() *[]build.Language { return d.languages.get(d) }

func findLanguages(ctx context.Context) ([]build.Language, error) {
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	return build.Languages(ctx), ctx.Err()
}

// An Exchange is the start and the end of what one seat of a real game was sent, and answered.
type Exchange struct {
	// Bot is "" if the game has none to play it with.
	Bot   string
	Lines []Line
}

// A Line went to or came from the bot.
type Line struct {
	FromBot bool
	Text    string
	// Skipped counts the lines before it that are left out, and Cut its own last bytes.
	Skipped, Cut int
}

// Exchange returns the example for this arena's game, or nil while it is being played.
func (d *Director) Exchange() *Exchange { return d.exchange.get(d) }

func (d *Director) playExchange(ctx context.Context) (Exchange, error) {
	ctx, release, err := d.cores.acquire(ctx, forCheck)
	if err != nil {
		return Exchange{}, err
	}
	defer release()
	b, err := d.exampleBot(ctx)
	if b == nil {
		return Exchange{}, err
	}
	deal, err := d.dealer.Deal(0, judge.NewSeed())
	if err != nil {
		return Exchange{}, err
	}
	ctx, cancel := context.WithTimeout(ctx, exchangeTime)
	defer cancel()
	var seat firstSeat
	var j judge.Judge
	bots := slices.Repeat([]bot.Bot{*b}, d.seats())
	bot.MakeNamesUnique(bots)
	_, err = j.Play(ctx, &judge.Game{Deal: deal, Bots: bots, Limits: d.Plan.Contest.Settings.Limits, Hooks: judge.Hooks{Transcript: &seat}}, io.Discard)
	if j.Close(); ctx.Err() != nil && len(seat.lines) > 0 {
		err = nil
	}
	return Exchange{b.Name, seat.lines}, err
}

// exampleBot returns the game's first baseline or else its first kit, if it has either.
func (d *Director) exampleBot(ctx context.Context) (*bot.Bot, error) {
	settings := &d.Plan.Contest.Settings
	info := settings.Referee.Info()
	if len(d.bundled) > 0 {
		return &d.bundled[0], nil
	} else if len(info.Kits) == 0 {
		return nil, nil
	}
	b, err := bot.Open(filepath.Join(info.Dir, info.Kits[0].Spec), "", settings.Game)
	if err == nil {
		b.Name, err = "the "+info.Kits[0].Name+" starter", b.Build(ctx, settings.Limits)
	}
	if err != nil {
		return nil, err
	}
	return &b, nil
}

// firstSeat takes a transcript, a line at a time. It keeps only seat 0's, so
// that it shows no more of a game with secrets than any bot is told.
type firstSeat struct{ lines []Line }

func (f *firstSeat) Write(p []byte) (int, error) {
	mark, rest, _ := bytes.Cut(p, []byte(" "))
	if !bytes.HasPrefix(mark, []byte("0>")) && !bytes.HasPrefix(mark, []byte("0<")) {
		return len(p), nil
	}
	rest = bytes.TrimRight(rest, "\r\n")
	shown := rest[:min(len(rest), exchangeWidth)]
	line := Line{FromBot: mark[1] == '<', Text: text.Line(strings.ToValidUTF8(string(shown), "")), Cut: len(rest) - len(shown)}
	if len(f.lines) > exchangeLines {
		line.Skipped, f.lines = f.lines[exchangeLines].Skipped+1, f.lines[:exchangeLines]
	}
	f.lines = append(f.lines, line)
	return len(p), nil
}
