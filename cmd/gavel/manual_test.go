package main

import (
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/urfave/cli/v2"

	"github.com/gavel-judge/gavel/cmd/gavel/internal/manual"
	"github.com/gavel-judge/gavel/internal/testenv"
)

const (
	commandsPage = "../../docs/commands.md"
	rewritePage  = "GAVEL_REWRITE_DOCS=1 go test ./cmd/gavel -run TestTheListOfFlagsIsCurrent"
	generated    = "<!-- The rest is generated from the code. Rewrite it with: " + rewritePage + " -->\n\n"
)

func TestTheListOfFlagsIsCurrent(t *testing.T) {
	prose, list, found := strings.Cut(readFile(t, commandsPage), generated)
	if !found {
		t.Fatalf("%s lacks the line %s", commandsPage, generated)
	}
	want := manual.Markdown(newApp(), flagGroups())
	if os.Getenv("GAVEL_REWRITE_DOCS") != "" {
		writeFile(t, commandsPage, prose+generated+want)
	} else if diff := cmp.Diff(list, want); diff != "" {
		t.Errorf("%s is out of date: run %s\n%s", commandsPage, rewritePage, diff)
	}
	for _, command := range newApp().Commands {
		if !strings.Contains(prose, "(#gavel-"+command.Name+")") {
			t.Errorf("the table at the top of %s lacks %s", commandsPage, command.Name)
		}
	}
}

func eachFlag(commands []*cli.Command, visit func(*cli.Command, cli.DocGenerationFlag)) {
	for _, command := range commands {
		for _, flag := range command.Flags {
			visit(command, flag.(cli.DocGenerationFlag))
		}
		eachFlag(command.Subcommands, visit)
	}
}

func TestEveryFlagNamesItsValue(t *testing.T) {
	eachFlag(newApp().Commands, func(command *cli.Command, flag cli.DocGenerationFlag) {
		if flag.TakesValue() != (strings.Count(flag.GetUsage(), "`") == 2) {
			t.Errorf("%s --%s: %s", command.Name, flag.Names()[0], flag.GetUsage())
		}
	})
}

func TestTheManPageShowsEveryFlag(t *testing.T) {
	t.Parallel()
	groff := exec.Command(testenv.Program(t, "groff"), "-man", "-ww", "-Tascii", "-P-cbou", "-rLL=1000n")
	var warnings strings.Builder
	groff.Stdin, groff.Stderr = strings.NewReader(gavel(t, ".", manWord)), &warnings
	page, err := groff.Output()
	if err != nil || warnings.Len() > 0 {
		t.Fatal(err, warnings.String())
	}
	words := strings.Join(strings.Fields(string(page)), " ")
	eachFlag(newApp().Commands, func(command *cli.Command, flag cli.DocGenerationFlag) {
		usage := strings.NewReplacer("`", "", "…", "...").Replace(flag.GetUsage())
		if !strings.Contains(words, "--"+flag.Names()[0]+" ") || !strings.Contains(words, usage) {
			t.Errorf("the page lacks %s --%s: %s", command.Name, flag.Names()[0], usage)
		}
	})
}
