package main

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/gavel-judge/gavel/internal/badinput"
	"github.com/gavel-judge/gavel/internal/paths"
	"github.com/gavel-judge/gavel/internal/text"
	"github.com/gavel-judge/gavel/judge/arena"
)

func init() { commands = append(commands, entrantCommand) }

func dataFlag() cli.Flag {
	return &cli.StringFlag{Name: "data", Usage: "the folder `DIR` in which the arena keeps its data"}
}

func readData(c *cli.Context) (string, error) {
	if errNoArena != nil {
		return "", errNoArena
	}
	if c.String("data") == "" {
		return "", usagef(c, "say where the arena keeps its data, with --data DIR")
	}
	return c.String("data"), nil
}

func entrantCommand() *cli.Command {
	section := func(usage string) cli.Flag { return &cli.StringFlag{Name: "section", Usage: usage} }
	return &cli.Command{
		Name: "entrant", Usage: "manage an arena's entrants and their deadlines",
		Description: "All of these work while the arena is being served.",
		Subcommands: []*cli.Command{{
			Name: "add", ArgsUsage: "NAME", Usage: "add an entrant or a class list, and print the tokens with which they submit",
			Flags: []cli.Flag{
				dataFlag(), section("put the entrant in section `NAME`; with --csv, those whose row names no section"),
				boolFlag("new-section", "confirm that --section names a new section"),
				&cli.StringFlag{Name: "csv", Usage: "add everyone in this CSV `FILE`, and print their tokens as CSV"},
			},
			Action: addEntrants,
		}, {
			Name: "list", Usage: "show who has submitted, whether their bot passed its check, and their rank",
			Flags:  []cli.Flag{dataFlag(), jsonFlag(), boolFlag("csv", "print the list as CSV")},
			Action: withRoster(0, 0, listEntrants),
		}, {
			Name: "export", Usage: "print the list of entrants as CSV, as list --csv does", Flags: []cli.Flag{dataFlag()},
			Action: withRoster(0, 0, func(_ *cli.Context, r *arena.Roster) error { return r.Export(stdout) }),
		}, {
			Name: "revoke", ArgsUsage: "NAME", Usage: "stop an entrant's token from working, and withdraw its bot",
			Flags: []cli.Flag{dataFlag()}, Action: withRoster(1, 1, revokeEntrant),
		}, {
			Name: "exclude", ArgsUsage: "NAME", Usage: "rank everyone else as if an entrant's games had not been played",
			Flags: []cli.Flag{
				dataFlag(), &cli.StringFlag{Name: "reason", Usage: "record this `TEXT` as the reason, which the entrant sees"},
				boolFlag("undo", "put the entrant back"),
			},
			Action: withRoster(1, 1, excludeEntrant),
		}, {
			Name: "token", ArgsUsage: "NAME", Usage: "replace a lost or revoked token, and print the new one",
			Flags:  []cli.Flag{dataFlag(), boolFlag("organiser", "replace the organiser's token, and take no NAME")},
			Action: withRoster(0, 1, replaceToken),
		}, {
			Name: "deadline", ArgsUsage: "[TIME]", Usage: "set a deadline, or show each section's",
			Description: "TIME is " + deadlineForms + ".",
			Flags: []cli.Flag{
				dataFlag(), section("set it for section `NAME` alone; otherwise it is for every section that has no deadline of its own"),
				boolFlag("reopen", "take entries again after they were closed; a new finale follows, and the old one's folder is kept"),
			},
			Action: withRoster(0, 3, setDeadline),
		}, {
			Name: "freeze", Usage: "close entries now, so that the finale begins",
			Flags: []cli.Flag{dataFlag(), section("close section `NAME`; needed if there are several")},
			Action: withRoster(0, 0, func(c *cli.Context, r *arena.Roster) error {
				if err := r.Freeze(c.String("section")); err != nil {
					return err
				}
				return printSections(r)
			}),
		}},
	}
}

func withRoster(least, most int, act func(*cli.Context, *arena.Roster) error) cli.ActionFunc {
	return func(c *cli.Context) error {
		if err := needArgs(c, least, most); err != nil {
			return err
		}
		dir, err := readData(c)
		if err != nil {
			return err
		}
		isNew := !paths.Exists(dir)
		roster, err := arena.OpenRoster(dir, c.Command.Name == "add")
		if err != nil {
			return err
		}
		if isNew {
			notice("there was no arena in %s, so this is a new one", text.Shell(dir))
		}
		return errors.Join(act(c, roster), roster.Close())
	}
}

func addEntrants(c *cli.Context) error {
	name := c.Args().First()
	switch {
	case c.Bool("new-section") && c.String("section") == "":
		return usagef(c, "--new-section needs the section's name, in --section NAME")
	case c.IsSet("csv") && c.NArg() > 0:
		return usagef(c, "give a NAME or --csv FILE, not both")
	case c.IsSet("csv"):
		return withRoster(0, 0, addList)(c)
	case strings.EqualFold(filepath.Ext(name), ".csv"):
		return usagef(c, "to add a class list, write --csv %s", text.Shell(name))
	}
	return withRoster(1, 1, addOne)(c)
}

func checkSection(c *cli.Context, r *arena.Roster) error {
	if c.String("section") == "" || c.Bool("new-section") {
		return nil
	}
	err := r.CheckSection(c.String("section"))
	if badinput.Is(err) {
		return fmt.Errorf("%w, or add --new-section to make it", err)
	}
	return err
}

func addOne(c *cli.Context, r *arena.Roster) error {
	if err := checkSection(c, r); err != nil {
		return err
	}
	alone := c.String("section") == "" && badinput.Is(r.CheckSection(""))
	if err := r.Add(c.Args().First(), c.String("section"), stdout); err != nil {
		return err
	}
	if alone {
		notice("warning: without --section, it is alone in section main: to move it, add a class list that gives its section")
	}
	sections, err := r.Sections()
	for _, s := range sections {
		if s.Stage != "open" && strings.EqualFold(s.Name, cmp.Or(c.String("section"), "main")) {
			notice("warning: entries are closed in section %s, so it cannot submit until gavel entrant deadline TIME --reopen", text.Shell(s.Name))
		}
	}
	return err
}

func addList(c *cli.Context, r *arena.Roster) error {
	if err := checkSection(c, r); err != nil {
		return err
	}
	notices, err := r.Import(c.String("csv"), c.String("section"), stdout)
	for _, n := range notices {
		notice("%s", n)
	}
	return err
}

func listEntrants(c *cli.Context, r *arena.Roster) error {
	if c.Bool("csv") && c.Bool("json") {
		return usagef(c, "choose --csv or --json")
	} else if c.Bool("csv") {
		return r.Export(stdout)
	}
	entrants, err := r.Entrants()
	if err != nil {
		return err
	}
	if c.Bool("json") {
		return printJSON(map[string][]arena.Entrant{"entrants": entrants})
	}
	rows := [][]string{{"Entrant", "Section", "Uploads", "Latest", "Check", "Rank", ""}}
	for _, e := range entrants {
		latest, check, rank, remark := "-", "-", "-", ""
		if e.Latest != nil {
			latest, check = e.Latest.Received.Format("2006-01-02 15:04:05 -07:00"), e.Latest.Status
		}
		if e.Rank != nil {
			rank = fmt.Sprintf("%d (%s)", *e.Rank, e.Table)
		}
		if e.Excluded != "" {
			remark = "excluded: " + e.Excluded
		} else if e.Revoked {
			remark = "revoked"
		} else if e.Playing != nil && !e.Latest.Playing {
			remark = "an earlier one plays"
		}
		rows = append(rows, []string{e.Name, e.Section, text.Number(e.Submissions), latest, check, rank, remark})
	}
	printf("%s", text.Table("llrllll", rows))
	return nil
}

func revokeEntrant(c *cli.Context, r *arena.Roster) error {
	name := c.Args().First()
	if err := r.Revoke(name); err != nil {
		return err
	}
	progressf("Revoked %s. To undo that: gavel entrant token %s --data %s", name, text.Shell(name), text.Shell(c.String("data")))
	return nil
}

func excludeEntrant(c *cli.Context, r *arena.Roster) error {
	name := c.Args().First()
	if c.Bool("undo") == c.IsSet("reason") {
		return usagef(c, "give --reason TEXT to exclude an entrant, or --undo to put it back")
	} else if c.Bool("undo") {
		return r.Include(name)
	}
	if err := r.Exclude(name, c.String("reason")); err != nil {
		return err
	}
	progressf("Excluded %s. To undo that: gavel entrant exclude %s --undo --data %s", name, text.Shell(name), text.Shell(c.String("data")))
	return nil
}

func replaceToken(c *cli.Context, r *arena.Roster) error {
	switch {
	case c.Bool("organiser") == (c.NArg() == 1):
		return usagef(c, "give an entrant's NAME, or --organiser")
	case c.Bool("organiser"):
		return r.NewOrganiserToken(stdout)
	}
	return r.NewToken(c.Args().First(), stdout)
}

func setDeadline(c *cli.Context, r *arena.Roster) error {
	if c.NArg() == 0 && c.Bool("reopen") {
		return usagef(c, "--reopen needs a new deadline, or none")
	}
	if c.NArg() > 0 {
		// Without quotes, the date, the time and the zone are an argument each.
		warnings, err := r.MoveDeadline(c.String("section"), strings.Join(c.Args().Slice(), " "), c.Bool("reopen"))
		if err != nil {
			return err
		}
		for _, warning := range warnings {
			notice("warning: %s", warning)
		}
	}
	return printSections(r)
}

func printSections(r *arena.Roster) error {
	sections, err := r.Sections()
	if err != nil {
		return err
	}
	rows := [][]string{{"Section", "Entrants", "Stage", "Deadline", "Finale"}}
	for _, s := range sections {
		rows = append(rows, []string{s.Name, text.Number(s.Entrants), s.Stage, s.Deadline, s.Finale})
	}
	printf("%s", text.Table("lrlll", rows))
	return nil
}
