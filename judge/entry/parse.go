package entry

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"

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
	b, err := r.Find(arg)
	if err == nil {
		return b, nil
	}
	name, spec, named := strings.Cut(arg, "=")
	if !named || submissionAt(arg, r.Dir) != "" {
		spec, named = arg, false
	}
	if submissionAt(spec, r.Dir) == "" {
		return b, err
	}
	if b, err = ParseSpec(spec, r); err == nil && named {
		b.Name, err = name, bot.CheckName(name)
	}
	if err != nil {
		return bot.Bot{}, fmt.Errorf("bot %s: %w", text.Shell(arg), err)
	}
	return b, nil
}

// ParseSpec is Parse for a spec without a name.
func ParseSpec(spec string, r bot.Resolver) (bot.Bot, error) {
	b, err := r.FindSpec(spec)
	if folder := submissionAt(spec, r.Dir); err != nil && folder != "" {
		return entrantAt(folder, r.Game)
	}
	return b, err
}

// submissionAt returns the path that spec names if a submission is there, or else "".
func submissionAt(spec, dir string) string {
	path := spec
	if !filepath.IsAbs(path) {
		path = filepath.Join(dir, spec)
	}
	if spec == "" || !paths.Exists(filepath.Join(path, recordFile)) {
		return ""
	}
	return path
}
