package manual

import (
	"fmt"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/gavel-judge/gavel/internal/text"
)

const manEnding = `.SH EXIT STATUS
.TP
.B 0
Done, whatever the bots did.
.TP
.B 1
A check, a gate, a verification, a write or a referee failed.
.TP
.B 2
Bad usage or input.
.TP
.B 130
Interrupted.
.SH SEE ALSO
The manual starts at README.md, which is beside this page in an archive, and in
/usr/share/doc/gavel after the Debian package is installed.
`

// Man returns the man page, in roff. It has no date, so that a build gives the
// same page on any day.
func Man(app *cli.App, groups []Group) string {
	var out strings.Builder
	fmt.Fprintf(&out, ".TH GAVEL 1 \"\" \"gavel %s\"\n.nh\n.ad l\n.SH NAME\n%s \\- %s\n", app.Version, app.Name, roff(app.Usage))
	fmt.Fprintf(&out, ".SH SYNOPSIS\n.B %s\nCOMMAND [ARGUMENTS] [FLAGS]\n.br\n.B %[1]s \\-\\-version\n.SH DESCRIPTION\n", app.Name)
	writeDescription(&out, app.Description)
	out.WriteString(".SH COMMANDS\n")
	for _, c := range describeCommands(app.Name, app.Commands, groups) {
		fmt.Fprintf(&out, ".SS\n%s\n%s\n", roff(c.synopsis), roff(c.summary))
		writeDescription(&out, c.description)
		writeList(&out, c.flags)
		if c.groups != nil {
			fmt.Fprintf(&out, ".PP\nIt also takes the %s, below.\n", strings.ToLower(text.List(c.groups, "and")))
		}
	}
	for _, group := range groups {
		fmt.Fprintf(&out, ".SH %s\n", strings.ToUpper(group.Title))
		writeList(&out, describeFlags(group.Flags))
	}
	return out.String() + manEnding
}

func writeDescription(out *strings.Builder, description string) {
	for _, paragraph := range paragraphs(description) {
		if isExample(paragraph) {
			fmt.Fprintf(out, ".PP\n.EX\n%s\n.EE\n", roff(paragraph))
		} else {
			fmt.Fprintf(out, ".PP\n%s\n", roff(paragraph))
		}
	}
}

func writeList(out *strings.Builder, flags []flag) {
	for _, f := range flags {
		if f.byDefault != "" {
			f.meaning += " (default: " + f.byDefault + ")"
		}
		fmt.Fprintf(out, ".TP\n\\fB%s\\fR\n%s\n", roff(f.form), roff(f.meaning))
	}
}

// roff escapes text, so that no line is read as a request and a command can be copied.
func roff(plain string) string {
	return `\&` + strings.NewReplacer(`\`, `\e`, "-", `\-`, "'", `\(aq`, "~", `\(ti`, "…", "...", "\n", "\n\\&").Replace(plain)
}
