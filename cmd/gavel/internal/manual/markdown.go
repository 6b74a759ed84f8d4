package manual

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/gavel-judge/gavel/internal/text"
)

// Markdown returns a section for the commands, and one for the groups.
func Markdown(app *cli.App, groups []Group) string {
	var out strings.Builder
	out.WriteString("## Each command and its flags\n")
	for _, c := range describeCommands(app.Name, app.Commands, groups) {
		fmt.Fprintf(&out, "\n### %s\n\n%s\n", c.name, prose(c.summary))
		if c.synopsis != c.name {
			fmt.Fprintf(&out, "\nUsage: `%s`\n", c.synopsis)
		}
		for _, paragraph := range paragraphs(c.description) {
			if isExample(paragraph) {
				fmt.Fprintf(&out, "\n```sh%s\n```\n", strings.ReplaceAll("\n"+paragraph, "\n  ", "\n"))
			} else {
				fmt.Fprintf(&out, "\n%s\n", prose(paragraph))
			}
		}
		writeTable(&out, c.flags)
		var links []string
		for _, title := range c.groups {
			links = append(links, fmt.Sprintf("[%s](#%s)", strings.ToLower(title), strings.ReplaceAll(strings.ToLower(title), " ", "-")))
		}
		if links != nil {
			fmt.Fprintf(&out, "\nIt also takes the %s.\n", text.List(links, "and"))
		}
	}
	out.WriteString("\n## Flags of the commands that play\n")
	for _, group := range groups {
		fmt.Fprintf(&out, "\n### %s\n", group.Title)
		writeTable(&out, describeFlags(group.Flags))
	}
	return out.String()
}

func writeTable(out *strings.Builder, flags []flag) {
	if len(flags) > 0 {
		out.WriteString("\n| Flag | Meaning | Default |\n|---|---|---|\n")
	}
	cell := strings.NewReplacer("|", `\|`).Replace
	for _, f := range flags {
		fmt.Fprintf(out, "| `%s` | %s | %s |\n", cell(f.form), cell(prose(f.meaning)), cell(prose(f.byDefault)))
	}
}

// prose keeps help's text from being read as markup, and sets flags as code.
func prose(help string) string {
	help = strings.NewReplacer(`\`, `\\`, "<", `\<`, "*", `\*`, "[", `\[`, "~", `\~`, "$", `\$`).Replace(help)
	return regexp.MustCompile(`--[a-z][a-z-]*`).ReplaceAllString(help, "`$0`")
}
