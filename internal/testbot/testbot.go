// Package testbot gives tests real child processes that play, well or badly.
// The test binary is the bot: call Main, or Dispatch, from TestMain.
//
// A scripted bot plays as a bundled bot does, except where its script says
// otherwise. A script is a list of words. Each is a setting:
//
//	as=NAME   play as this bundled bot (greedy)
//	fresh     do not offer to be reused
//	echo      echo "turn" in each answer
//
// or a step, WHEN:ACTION or WHEN:ACTION=ARG. WHEN is start (before reading
// anything), setup, resumed (a restart's setup), turn (each), turnN (turn
// number N), end or eof; after-setup, after-turn and after-turnN come after
// the answer. The actions are those of package testprogram, and:
//
//	say=TEXT   write this line in place of the answer
//	raw=TEXT   the same, without a newline
//	twice      write the answer twice, the second time after 20 ms
package testbot

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/gavel-judge/gavel/examples"
	"github.com/gavel-judge/gavel/internal/text"
	"github.com/gavel-judge/gavel/judge/bot"
)

const command = "testbot"

// Main is a whole TestMain.
func Main(m *testing.M) {
	Dispatch()
	os.Exit(m.Run())
}

// Dispatch plays and exits, if this process was started as a bundled or a
// scripted bot.
func Dispatch() {
	var err error
	switch args := os.Args[1:]; {
	case len(args) > 1 && args[0] == "bot":
		err = examples.Serve(args[1], args[2:], os.Stdin, os.Stdout)
	case len(args) > 0 && args[0] == command:
		err = Play(args[1:])
	default:
		return
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	os.Exit(0)
}

// Spec returns the spec of a scripted bot, as a user would type it.
func Spec(t testing.TB, script ...string) string {
	t.Helper()
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	words := []string{text.Shell(self), command}
	for _, word := range script {
		words = append(words, text.Shell(word))
	}
	return strings.Join(words, " ")
}

// New returns a scripted bot.
func New(t testing.TB, name string, script ...string) bot.Bot {
	t.Helper()
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	b := bot.Bot{Name: name, Kind: bot.Command, Path: self, Args: append([]string{command}, script...), Dir: "/"}
	if b.SHA256, err = b.Hash(); err != nil {
		t.Fatal(err)
	}
	return b
}

// Bundled returns bundled bots for a game.
func Bundled(t testing.TB, game string, specs ...string) []bot.Bot {
	t.Helper()
	bots, err := bot.ParseAll(specs, ".", game)
	if err != nil {
		t.Fatal(err)
	}
	return bots
}
