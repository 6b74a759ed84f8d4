// Package quickbot makes "gavel bot NAME" start quickly. Importing it serves
// that command during initialisation, before the packages for the web server, the
// database and NATS initialise. This matters because a bot may start for every game.
package quickbot

import (
	"fmt"
	"os"
	"strings"

	"github.com/gavel-judge/gavel/examples"
	"github.com/gavel-judge/gavel/internal/badinput"
	"github.com/gavel-judge/gavel/internal/text"
)

func init() {
	// What follows the name is the bot's own flags.
	if len(os.Args) < 3 || os.Args[1] != "bot" || strings.HasPrefix(os.Args[2], "-") {
		return
	}
	err := examples.Serve(os.Args[2], os.Args[3:], os.Stdin, os.Stdout)
	if err != nil {
		fmt.Fprintln(os.Stderr, "gavel:", text.Lines(err.Error()))
	}
	os.Exit(badinput.ExitStatus(err))
}
