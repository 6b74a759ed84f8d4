package gamedir

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/gavel-judge/gavel/internal/badinput"
	"github.com/gavel-judge/gavel/judge/internal/client"
	"github.com/gavel-judge/gavel/judge/internal/handin"
	"github.com/gavel-judge/gavel/judge/internal/script"
	"github.com/gavel-judge/gavel/judge/referee"
	"github.com/gavel-judge/gavel/judge/replay"
)

// suitProtocol fills in what follows from the referee's protocol, and lists the
// keys that conflict with it.
func (d *description) suitProtocol() (problems []error) {
	info := &d.info
	refuse := func(key string, wrong bool, why string) {
		if _, given := d.doc.Root[key]; given && wrong {
			problems = append(problems, d.doc.At(fmt.Errorf("%s: %s", key, why), key))
		}
	}
	refuse("game_ms", info.Protocol != referee.Command, `it applies only with protocol = "command": use turn_ms for any other game`)
	refuse("maps", info.Protocol != referee.Gavel, noMaps)
	switch info.Protocol {
	case referee.Brutaltester:
		refuse("dialect", info.Dialect == referee.JSON, "the bots of a brutaltester referee speak text: leave this line out")
		refuse("seats", info.Seats[1] > client.MaxBrutalSeats, fmt.Sprintf("a brutaltester referee has at most %d", client.MaxBrutalSeats))
		refuse("options", len(d.options) > 0, "a brutaltester referee cannot be sent options: add them to the referee's command as arguments")
		info.Dialect = referee.Text
	case referee.Command:
		// No answers are recorded, so none can be fed to it again.
		info.Repeatable, d.gameMS = false, cmp.Or(d.gameMS, client.DefaultGameMS)
		var names []string
		for _, o := range d.options {
			names = append(names, o.Name)
		}
		words, err := handin.Split(d.spec)
		if err == nil {
			err = client.CheckCommand(words, info.Seats[1], names)
			words, d.arguments = client.CutCommand(words)
			d.programSpec = script.Quote(words...)
		}
		refuse("referee", err != nil && d.spec != "", fmt.Sprint(err))
		return problems
	}
	refuse("referee", strings.Contains(d.spec, "{bot"), `only protocol = "command" fills in a bot's name: add that line`)
	return problems
}

const noMaps = "this protocol cannot send a map to the referee, so the referee must make its own from the seed"

// checkLimits reports why the game cannot be played under the limits.
func (d *description) checkLimits(limits replay.Limits) error {
	if d.info.StartsBots() && limits.Sandbox {
		return badinput.Errorf(`the referee of %s starts the bots itself (protocol = "command"), so the sandbox cannot keep them apart: leave out --sandbox`, d.name)
	}
	return nil
}
