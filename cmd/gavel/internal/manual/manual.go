// Package manual writes the list of gavel's commands and flags from the
// definitions that --help prints: as Markdown for docs/commands.md, and as a man page.
package manual

import (
	"slices"
	"strings"

	"github.com/urfave/cli/v2"
)

// A Group is flags that several commands have. They are listed once, under its title.
type Group struct {
	// Title is a plural, as in "Time flags".
	Title string
	Flags []cli.Flag
}

// A command is one that can be run, as both forms list it.
type command struct {
	// name is as in "gavel maps list", and synopsis adds the arguments.
	name, synopsis       string
	summary, description string
	// flags are those that are in none of its groups.
	flags  []flag
	groups []string
}

type flag struct {
	// form is as in "--out FILE", and byDefault is "" if there is no default to speak of.
	form, meaning, byDefault string
}

func describeFlags(flags []cli.Flag) (described []flag) {
	for _, f := range flags {
		documented := f.(cli.DocGenerationFlag)
		d := flag{form: "--" + f.Names()[0], meaning: strings.ReplaceAll(documented.GetUsage(), "`", "")}
		// The name of a flag's value is the part of its usage in backquotes.
		if parts := strings.Split(documented.GetUsage(), "`"); len(parts) > 1 {
			d.form += " " + parts[1]
		}
		if documented.TakesValue() {
			d.byDefault = strings.Trim(documented.GetDefaultText(), `"`)
		}
		if slice, ok := f.(cli.DocGenerationSliceFlag); ok && slice.IsSliceFlag() {
			d.meaning += "; repeat it for several"
		}
		described = append(described, d)
	}
	return described
}

// describeCommands lists commands, each followed by its subcommands.
func describeCommands(parent string, commands []*cli.Command, groups []Group) (described []command) {
	for _, c := range commands {
		d := command{name: parent + " " + c.Name, summary: sentence(c.Usage), description: c.Description, flags: describeFlags(c.Flags)}
		d.synopsis = strings.TrimSpace(d.name + " " + c.ArgsUsage)
		for _, group := range groups {
			shared := describeFlags(group.Flags)
			if !slices.ContainsFunc(shared, func(f flag) bool { return !slices.Contains(d.flags, f) }) {
				d.flags = slices.DeleteFunc(d.flags, func(f flag) bool { return slices.Contains(shared, f) })
				d.groups = append(d.groups, group.Title)
			}
		}
		described = append(append(described, d), describeCommands(d.name, c.Subcommands, groups)...)
	}
	return described
}

// sentence turns a line of help into one.
func sentence(line string) string { return strings.ToUpper(line[:1]) + line[1:] + "." }

// paragraphs splits a description. A paragraph whose lines are indented is commands to type.
func paragraphs(description string) []string {
	return slices.DeleteFunc(strings.Split(description, "\n\n"), func(p string) bool { return p == "" })
}

func isExample(paragraph string) bool { return strings.HasPrefix(paragraph, "  ") }
