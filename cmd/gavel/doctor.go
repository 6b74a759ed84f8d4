package main

import (
	"github.com/urfave/cli/v2"

	"github.com/gavel-judge/gavel/internal/text"
	"github.com/gavel-judge/gavel/judge/doctor"
)

func init() { commands = append(commands, doctorCommand) }

func doctorCommand() *cli.Command {
	return &cli.Command{
		Name:   "doctor",
		Usage:  "try this machine's compilers, sandbox and clock, and say how to mend what is lacking",
		Flags:  []cli.Flag{jsonFlag()},
		Action: runDoctor,
	}
}

func runDoctor(c *cli.Context) error {
	if err := needArgs(c, 0, 0); err != nil {
		return err
	}
	report, err := doctor.Examine(c.Context)
	if err != nil {
		return err
	}
	if c.Bool("json") {
		return printJSON(report)
	}
	printf("gavel %s on %s, with %s\n", report.Version, report.Platform, text.Count(report.Cores, "core"))
	printSection("Toolchains (you need only those that your bots and games use)", report.Toolchains...)
	sandbox := []doctor.Finding{report.Sandbox}
	for _, limit := range report.Limits {
		sandbox = append(sandbox, limit.Finding)
	}
	printSection("Sandbox (for running other people's bots)", sandbox...)
	printSection("Timing", report.Clock.Finding)
	return nil
}

func printSection(title string, findings ...doctor.Finding) {
	var rows [][]string
	for _, f := range findings {
		verdict := "no"
		if f.OK {
			verdict = "ok"
		}
		rows = append(rows, []string{"", verdict, f.Name, f.Detail})
		if f.Advice != "" {
			rows = append(rows, []string{"", "", "", f.Advice})
		}
	}
	printf("\n%s\n%s", title, text.Table("llll", rows))
}
