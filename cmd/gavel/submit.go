package main

import (
	"time"

	"github.com/urfave/cli/v2"

	"github.com/gavel-judge/gavel/internal/text"
	"github.com/gavel-judge/gavel/judge/bot"
	"github.com/gavel-judge/gavel/judge/check"
	"github.com/gavel-judge/gavel/judge/entry"
)

func init() { commands = append(commands, submitCommand) }

func submitCommand() *cli.Command {
	return &cli.Command{
		Name: "submit", ArgsUsage: "BOT --name NAME --to DIR|URL",
		Usage: "check a bot, and enter it in a contest",
		Description: "It checks a copy of the file or folder, and enters that only if it passes. If your bot needs\n" +
			"the files around it, submit its whole folder. Give the game flags that the contest will have.\n" +
			"A new submission under the same name plays in place of the old one, which is kept.\n" +
			"gavel contest DIR plays a folder of submissions.",
		Flags: checkFlags(
			&cli.StringFlag{Name: "name", Usage: "enter it under this `NAME`", DefaultText: "the file's name"},
			&cli.StringFlag{Name: "to", Usage: "send it to `DIR|URL`: a folder of submissions, or an arena's address"},
			uploadFlag(),
		),
		Action: submit,
	}
}

func submit(c *cli.Context) error {
	if err := needArgs(c, 1, 1); err != nil {
		return err
	}
	if c.String("to") == "" {
		return usagef(c, "say where to submit it, with --to DIR or --to URL")
	}
	if isURL(c.String("to")) {
		return submitToArena(c)
	}
	return submitToFolder(c)
}

func submitToFolder(c *cli.Context) error {
	warnOfSubmitFolder(c)
	began := time.Now()
	bots, settings, err := botsAndSettings(c, c.Args().Slice())
	if err != nil {
		return err
	}
	if c.IsSet("name") {
		bots[0].Name = c.String("name")
	}
	var report *check.Report
	receipt, err := entry.Submit(c.String("to"), entry.Submission{Bot: bots[0], Game: settings.Game, Began: began}, func(stored bot.Bot) (err error) {
		if report, err = checkBot(c, stored, settings); err != nil || report.OK {
			return err
		}
		defer notice("%s was not entered, and %s is as it was", stored.Name, c.String("to"))
		return printReport(c, report)
	})
	if err != nil {
		return err
	}
	if c.Bool("json") {
		return printJSON(struct {
			*check.Report
			Name    string `json:"name"`
			SHA256  string `json:"sha256"`
			Stored  string `json:"stored"`
			Playing bool   `json:"playing"`
		}{report, receipt.Name, receipt.SHA256, receipt.Path, !receipt.Overtaken})
	}
	if receipt.Overtaken {
		printf("%sIt is kept as %s, but a later submission of %s plays.\n", report, text.Shell(receipt.Path), text.Line(receipt.Name))
		return nil
	}
	printf("%sEntered %s as %s\nSHA-256 %s\n", report, text.Line(receipt.Name), text.Shell(receipt.Path), receipt.SHA256)
	if receipt.Replaced != "" {
		printf("It replaces %s, which is kept.\n", text.Shell(receipt.Replaced))
	}
	return nil
}
