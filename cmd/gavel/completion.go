package main

import (
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/gavel-judge/gavel/examples"
	"github.com/gavel-judge/gavel/judge/game/registry"
)

func init() { commands = append(commands, completionCommand) }

// completeWord is the hidden command that the scripts call, with the words so
// far. They add file names themselves.
const completeWord = "__complete"

const bashCompletion = `_gavel() {
    local word
    COMPREPLY=()
    while IFS= read -r word; do COMPREPLY+=("$word"); done < <("$1" __complete "${COMP_WORDS[@]:1:COMP_CWORD}")
    if ((COMP_CWORD > 1)); then
        while IFS= read -r word; do COMPREPLY+=("$word"); done < <(compgen -f -- "$2")
    fi
}
complete -o filenames -F _gavel gavel
`

const zshCompletion = `#compdef gavel
_gavel() {
    compadd -- ${(f)"$(${words[1]} __complete "${(@)words[2,CURRENT]}")"}
    if ((CURRENT > 2)); then _files; fi
}
# As a file on fpath, this is run at the first Tab, which it must also answer.
if [[ $funcstack[1] == _gavel ]]; then _gavel; else compdef _gavel gavel; fi
`

const fishCompletion = `complete -c gavel -a '(gavel __complete (commandline -opc)[2..] (commandline -ct | string collect -a))'
complete -c gavel -f -n __fish_is_first_arg
`

func completionCommand() *cli.Command {
	command := &cli.Command{
		Name: "completion", Usage: "print the script that makes Tab complete gavel's commands in a shell",
		Description: "The Debian package sets this up. Otherwise, add one line to your shell's settings:\n\n" +
			"  source <(gavel completion bash)  # in ~/.bashrc\n" +
			"  source <(gavel completion zsh)   # in ~/.zshrc, after compinit\n" +
			"  gavel completion fish | source   # in ~/.config/fish/config.fish",
		Action: func(c *cli.Context) error { return usagef(c, "name a shell: bash, zsh or fish") },
	}
	for _, shell := range [][2]string{{"bash", bashCompletion}, {"zsh", zshCompletion}, {"fish", fishCompletion}} {
		command.Subcommands = append(command.Subcommands, &cli.Command{
			Name: shell[0], Usage: "print the script for " + shell[0],
			Action: func(*cli.Context) error {
				printf("%s", shell[1])
				return nil
			},
		})
	}
	return command
}

// complete prints what the last of words could become.
func complete(app *cli.App, words []string) {
	if len(words) == 0 {
		words = []string{""}
	}
	before, last := words[:len(words)-1], words[len(words)-1]
	for _, candidate := range slices.Compact(slices.Sorted(slices.Values(candidates(app, before, last)))) {
		if strings.HasPrefix(candidate, last) {
			printf("%s\n", candidate)
		}
	}
}

func candidates(app *cli.App, before []string, last string) (all []string) {
	command := &cli.Command{Subcommands: app.Commands, Flags: []cli.Flag{cli.VersionFlag}}
	games, previous := registry.All()[:1], ""
	for _, word := range before {
		if g, err := registry.Find(word); err == nil && previous == "--game" {
			games[0] = g
		} else if sub := command.Command(word); sub != nil {
			command = sub
		}
		previous = word
	}
	kind := games[0].Maps()
	switch {
	case strings.HasPrefix(last, "-"):
		for _, flag := range append(command.VisibleFlags(), cli.HelpFlag) {
			all = append(all, "--"+flag.Names()[0])
		}
	case previous == "--game":
		all = registry.Names()
	case previous == "--example":
		all = exampleNames()
	case previous == "--map" || strings.HasPrefix(command.ArgsUsage, "MAP"):
		all = kind.EmbeddedNames()
		for _, generator := range kind.Generators {
			all = append(all, generator.Name)
		}
	case previous == "--bot" || previous == "--field" || command.Name == "bot":
		all = examples.Names(games[0].Name())
	case slices.ContainsFunc(command.Flags, func(f cli.Flag) bool { return "--"+f.Names()[0] == previous && takesValue(f) }):
	case slices.Contains([]string{"play", "contest", "match", "check"}, command.Name):
		all = examples.Names(games[0].Name())
	default:
		for _, sub := range command.Subcommands {
			all = append(all, sub.Name)
		}
	}
	return all
}
