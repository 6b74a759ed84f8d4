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
		Name: "submit", ArgsUsage: "BINARY --name NAME --to DIR|URL",
		Usage: "check a bot, and enter it",
		Flags: checkFlags(
			&cli.StringFlag{Name: "name", Usage: "the entrant's `NAME`", DefaultText: "the file's"},
			&cli.StringFlag{Name: "to", Usage: "a folder of submissions, or an arena's address: `DIR|URL`"},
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
