package entry

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/gavel-judge/gavel/examples"
	"github.com/gavel-judge/gavel/internal/badinput"
	"github.com/gavel-judge/gavel/internal/paths"
	"github.com/gavel-judge/gavel/internal/text"
	"github.com/gavel-judge/gavel/judge/bot"
	"github.com/gavel-judge/gavel/judge/internal/handin"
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
		b, err := r.Find(arg)
		return b, explainEntries(err, spec, r)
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
	b, err := r.FindSpec(spec)
	return b, explainEntries(err, spec, r)
}

// explainEntries rewords err if spec is a whole folder of submissions, which
// was given in the place of one bot.
func explainEntries(err error, spec string, r bot.Resolver) error {
	var refusal *handin.Error
	if !errors.As(err, &refusal) || refusal.Cause != handin.Ambiguous {
		return err
	}
	inside, _ := os.ReadDir(paths.Within(r.Dir, spec))
	for _, item := range inside {
		if one := filepath.Join(spec, item.Name()); submissionAt(one, r) != "" {
			return badinput.Errorf("%s is a folder of entries, not one bot: give it alone to gavel contest, or name each entry, as in %s", text.Shell(spec), text.Shell(one))
		}
	}
	return err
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
