package entry

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/gavel-judge/gavel/examples"
	"github.com/gavel-judge/gavel/internal/paths"
	"github.com/gavel-judge/gavel/internal/text"
	"github.com/gavel-judge/gavel/judge/bot"
)

// ParseAll is bot.ParseAll, with the specs that Parse adds.
func ParseAll(args []string, r bot.Resolver) ([]bot.Bot, error) {
	bots := make([]bot.Bot, len(args))
	problems := make([]error, len(args))
	for i, arg := range args {
		bots[i], problems[i] = Parse(arg, r)
	}
	bot.MakeNamesUnique(bots)
	return bots, errors.Join(problems...)
}

// Parse is r.Find, except that a spec may also be the folder of a submission.
func Parse(arg string, r bot.Resolver) (bot.Bot, error) {
	name, spec, named := strings.Cut(arg, "=")
	if !named || submissionAt(arg, r) != "" {
		spec, named = arg, false
	}
	if submissionAt(spec, r) == "" {
		return r.Find(arg)
	}
	b, err := ParseSpec(spec, r)
	if err == nil && named {
		b.Name, err = name, bot.CheckName(name)
	}
	if err != nil {
		return bot.Bot{}, fmt.Errorf("bot %s: %w", text.Shell(arg), err)
	}
	return b, nil
}

// ParseSpec is Parse for a spec without a name.
func ParseSpec(spec string, r bot.Resolver) (bot.Bot, error) {
	if folder := submissionAt(spec, r); folder != "" {
		return entrantAt(folder, r.Game)
	}
	return r.FindSpec(spec)
}

// submissionAt returns the path that spec names if a submission is there, or else "".
func submissionAt(spec string, r bot.Resolver) string {
	path := paths.Within(r.Dir, spec)
	isBundled := !examples.IsExtra(spec) && examples.Check(r.Game, spec, nil) == nil
	if spec == "" || !paths.Exists(filepath.Join(path, recordFile)) || r.Baselines[spec] != "" || isBundled {
		return ""
	}
	// A bot may have an entry.json of its own.
	if _, err := bot.Starter(path); err == nil {
		return ""
	}
	return path
}
