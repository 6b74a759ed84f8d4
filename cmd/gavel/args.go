package main

import (
	"slices"
	"strconv"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/gavel-judge/gavel/internal/badinput"
	"github.com/gavel-judge/gavel/internal/text"
)

// flagsFirst moves a command's flags in front of its arguments, where the
// parser would otherwise stop looking for them, and checks their form.
func flagsFirst(app *cli.App, args []string) ([]string, error) {
	rest := args[1:]
	if len(rest) > 0 && (rest[0] == "help" || rest[0] == "h") {
		rest = slices.Concat(rest[1:], []string{"--help"})
	}
	line := commandLine{name: app.Name, choices: app.Commands, known: slices.Concat(app.Flags, []cli.Flag{cli.VersionFlag})}
	for len(rest) > 0 {
		var err error
		if rest, err = line.take(rest); err != nil {
			return nil, err
		}
	}
	ordered := slices.Concat(args[:1], line.path, line.flags)
	// The parser would take an argument beside --help for a topic.
	if len(line.words) > 0 && !slices.Contains(line.flags, "--help") && !slices.Contains(line.flags, "-h") {
		ordered = slices.Concat(ordered, []string{"--"}, line.words)
	}
	return ordered, nil
}

// A commandLine is the words read so far, sorted by what they are.
type commandLine struct {
	path, flags, words []string

	name    string
	choices []*cli.Command // what the next word may name
	known   []cli.Flag
}

// take reads the first of args, and a flag's value with it.
func (l *commandLine) take(args []string) (rest []string, err error) {
	switch arg := args[0]; {
	case arg == "--":
		l.words = append(l.words, args[1:]...)
		return nil, nil
	case len(arg) > 1 && arg[0] == '-':
		return l.takeFlag(args)
	case len(l.choices) > 0:
		return args[1:], l.enter(arg)
	default:
		l.words = append(l.words, arg)
		return args[1:], nil
	}
}

func (l *commandLine) enter(name string) error {
	at := slices.IndexFunc(l.choices, func(c *cli.Command) bool { return c.HasName(name) })
	if at < 0 {
		var names []string
		for _, c := range l.choices {
			names = append(names, c.Name)
		}
		return badinput.Errorf("%s has no command %q: choose %s", l.name, name, text.List(names, "or"))
	}
	command := l.choices[at]
	l.path, l.name = append(l.path, name), l.name+" "+name
	l.choices, l.known = command.Subcommands, command.Flags
	return nil
}

func (l *commandLine) takeFlag(args []string) (rest []string, err error) {
	name, value, joined := strings.Cut(strings.TrimLeft(args[0], "-"), "=")
	flag := l.find(name)
	if flag == nil {
		return nil, l.unknown(name)
	}
	rest = args[1:]
	if !takesValue(flag) {
		// Both words are also programs, which would take a seat.
		if !joined && len(rest) > 0 && (rest[0] == "true" || rest[0] == "false") {
			notice("warning: %s is read as an argument, since --%s takes no value: to give it one, write --%[2]s=%[1]s", rest[0], name)
		}
		l.flags = append(l.flags, args[0])
		return rest, nil
	}
	if !joined {
		if len(rest) == 0 || strings.HasPrefix(rest[0], "--") {
			return nil, badinput.Errorf("--%s needs a value", name)
		}
		value, rest = rest[0], rest[1:]
	}
	value, err = checkValue(flag, name, value)
	l.flags = append(l.flags, "--"+name+"="+value)
	return rest, err
}

func takesValue(flag cli.Flag) bool {
	documented, ok := flag.(cli.DocGenerationFlag)
	return ok && documented.TakesValue()
}

// find looks for a flag of the command. One that comes before the command's
// name may belong to any that could follow.
func (l *commandLine) find(name string) cli.Flag {
	flags := slices.Concat(l.known, []cli.Flag{cli.HelpFlag})
	for next := l.choices; len(next) > 0; next = slices.Concat(next[1:], next[0].Subcommands) {
		flags = append(flags, next[0].Flags...)
	}
	for _, flag := range flags {
		if slices.Contains(flag.Names(), name) {
			return flag
		}
	}
	return nil
}

func (l *commandLine) unknown(name string) error {
	hint := "see " + l.name + " --help"
	if near := cli.SuggestFlag(l.known, name, true); near != "" && name != "" && strings.HasPrefix(near, "--"+name[:1]) {
		hint = "did you mean " + near + "? Otherwise " + hint
	}
	return badinput.Errorf("%s has no flag --%s: %s", l.name, text.Line(name), hint)
}

// checkValue explains a bad number, of which the parser says only "parse
// error", and keeps it from reading 010 as octal.
func checkValue(flag cli.Flag, name, value string) (string, error) {
	switch flag.(type) {
	case *cli.IntFlag, *cli.Int64Flag:
		n, err := strconv.ParseInt(value, 10, 64)
		if err != nil {
			return "", badinput.Errorf("--%s takes a whole number, not %q", name, value)
		}
		return strconv.FormatInt(n, 10), nil
	case *cli.Float64Flag:
		if _, err := strconv.ParseFloat(value, 64); err != nil {
			return "", badinput.Errorf("--%s takes a number, not %q", name, value)
		}
	}
	return value, nil
}
