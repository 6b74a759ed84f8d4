package client

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/gavel-judge/gavel/internal/strictjson"
	"github.com/gavel-judge/gavel/judge/internal/script"
	"github.com/gavel-judge/gavel/judge/referee"
)

const allBots = "{bots}"

var placeholder = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\{[\w-]+\}`) })

// seatIn returns the seat of a name such as bot1.
func seatIn(name string) (int, bool) {
	digits, found := strings.CutPrefix(name, "bot")
	seat, err := strconv.ParseUint(digits, 10, 16)
	return int(seat), found && err == nil
}

// CheckCommand reports why the words of a command cannot start a game with up
// to that many seats, and with options of these names.
func CheckCommand(words []string, seats int, options []string) error {
	named := make([]bool, seats)
	for _, word := range words {
		for _, match := range placeholder().FindAllString(word, -1) {
			name := strings.Trim(match, "{}")
			switch seat, isBot := seatIn(name); {
			case match == allBots && word != allBots:
				return errors.New("{bots} becomes a word for each seat, so it must stand alone")
			case match == allBots:
				named = slices.Repeat([]bool{true}, seats)
			case isBot && seat >= seats:
				return fmt.Errorf("it has %s, and the seats are 0 to %d: seats count from 0, and a line such as seats = [2, 4] allows more", match, seats-1)
			case isBot:
				named[seat] = true
			case name != "seed" && !slices.Contains(options, name):
				return fmt.Errorf("it has %s, which is not {seed}, {bots}, one seat's bot such as {bot0}, or a name under [options]", match)
			}
		}
	}
	if seat := slices.Index(named, false); seat >= 0 {
		return fmt.Errorf("it has neither {bot%d} nor {bots}, so the referee cannot start that seat's bot", seat)
	}
	return nil
}

// CutCommand splits a command into the words that name its program, and those that
// change from game to game, the flag before the first of them included.
func CutCommand(words []string) (program, arguments []string) {
	at := max(1, slices.IndexFunc(words, placeholder().MatchString))
	if at > 1 && strings.HasPrefix(words[at-1], "-") {
		at--
	}
	return words[:at], words[at:]
}

// fillIn replaces the placeholders in a command's arguments. A word for a seat that
// this game lacks is left out, and so is the flag before it, as in -p3 {bot2}.
func fillIn(words []string, deal *referee.Deal, bots []string) (filled []string) {
	for i, word := range words {
		if word == allBots {
			filled = append(filled, bots...)
			continue
		}
		lacking := false
		replaced := placeholder().ReplaceAllStringFunc(word, func(match string) string {
			name := strings.Trim(match, "{}")
			seat, isBot := seatIn(name)
			option := strictjson.Value(deal.Rules).Get(name)
			switch value, isText := option.Text(); {
			case name == "seed":
				return strconv.FormatInt(deal.Seed, 10)
			case isBot && seat < len(bots):
				return bots[seat]
			case isText:
				return value
			case option != nil:
				return string(option)
			}
			lacking = lacking || isBot
			return match
		})
		if !lacking {
			filled = append(filled, replaced)
		} else if i > 0 && word[0] == '{' && strings.HasPrefix(words[i-1], "-") && !placeholder().MatchString(words[i-1]) {
			filled = filled[:len(filled)-1]
		}
	}
	return filled
}

// writeLaunchers returns for each bot the path of a script that starts it in its
// own folder. Referees split a bot's command at spaces, give it to a shell or run
// it as it is, and only a plain path means the same to them all.
func writeLaunchers(dir string, bots []referee.Bot) ([]string, error) {
	paths := make([]string, len(bots))
	for seat, b := range bots {
		name := strings.Map(func(r rune) rune {
			if r < '0' || r > '9' && r < 'A' || r > 'Z' && r < 'a' || r > 'z' {
				return '_'
			}
			return r
		}, b.Name)
		paths[seat] = script.PlainPath(filepath.Join(dir, strconv.Itoa(seat)+"-"+name+script.Ext))
		if err := os.WriteFile(paths[seat], []byte(script.Starting(b.Dir, b.Words)), 0o700); err != nil {
			return nil, err
		}
	}
	return paths, nil
}
