package testbot

import (
	"testing"

	"github.com/gavel-judge/gavel/judge"
	"github.com/gavel-judge/gavel/judge/bot"
)

// Deal returns the first round's game between the bots, with seed 7.
func Deal(t testing.TB, o judge.Options, bots ...bot.Bot) *judge.Game {
	t.Helper()
	settings, _, err := o.Settings(bots)
	if err != nil {
		t.Fatal(err)
	}
	dealer, err := judge.NewDealer(settings, len(bots))
	if err != nil {
		t.Fatal(err)
	}
	deal, err := dealer.Deal(0, 7)
	if err != nil {
		t.Fatal(err)
	}
	return &judge.Game{Deal: deal, Bots: bots, Limits: settings.Limits}
}
