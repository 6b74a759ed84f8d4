package main

import (
	"fmt"

	"github.com/urfave/cli/v2"

	"github.com/gavel-judge/gavel/internal/text"
	"github.com/gavel-judge/gavel/judge/contest"
	"github.com/gavel-judge/gavel/judge/referee"
)

func printReview(c *cli.Context, folder *contest.Folder) error {
	r, err := folder.Review(c.String("entrant"))
	if err != nil {
		return err
	}
	s, err := folder.Standings()
	if err != nil {
		return err
	}
	if noteTorn(folder, s); s.Games < s.Planned {
		progressf("%s", unfinished(folder, s))
	}
	if c.Bool("json") {
		return printJSON(r)
	}
	if len(s.Excluded) > 0 {
		printf("%s\n\n", exclusion(folder, s))
	}
	printf("%s is ranked %d of %d: won %s, drew %s and lost %s of %s, with %s.\n", text.Line(r.Name), r.Rank, len(s.Rows),
		text.Number(r.Wins), text.Number(r.Draws), text.Number(r.Losses), text.Count(r.Games, "game"), text.Count(r.Faults, "fault"))
	for _, cause := range r.Causes {
		when := "at setup"
		if cause.Turn != nil {
			when = fmt.Sprintf("at turn %d", *cause.Turn)
		}
		printf("\n%s: %s in %s, first %s of %s\n%s", cause.Fault, text.Count(cause.Count, "time"), text.Count(cause.Games, "game"),
			when, text.Shell(cause.Replay), text.Indent(cause.Detail, "  "))
	}
	if len(r.Lost) > 0 {
		rows := [][]string{{"Lost to", "Map", "Seat", "Place", "Score", "Winner's", "Faults", "Replay"}}
		for _, l := range r.Lost {
			rows = append(rows, []string{
				l.Winner, l.Map, text.Number(l.Seat), text.Number(l.Rank), text.Number(l.Score), text.Number(l.WinnerScore), text.Number(l.Faults), l.Replay,
			})
		}
		printf("\n%s", text.Table("llrrrrrl", rows))
	}
	if keep := folder.Spec.Keep; keep != contest.KeepAll {
		printf("\nWith --keep %s, the other games have no replay, nor a cause for their faults.\n", keep)
	}
	if len(r.Causes)+len(r.Lost) > 0 {
		printf("\nTo step through a game, with the bot's log: gavel replay FILE\n")
	}
	return nil
}

func printAudit(c *cli.Context, folder *contest.Folder, game referee.Referee) error {
	a, err := folder.AuditWith(c.Context, game)
	if err != nil {
		return err
	}
	if c.Bool("json") {
		err = printJSON(a)
	} else {
		printFindings(folder, a)
	}
	if err == nil && !a.OK {
		return errReported
	}
	return err
}

func printFindings(folder *contest.Folder, a *contest.Audit) {
	for _, run := range a.Missing {
		if run[0] == run[1] {
			printf("missing: game %d (%s)\n", run[0], text.Line(folder.ReplayPath(run[0])))
		} else {
			printf("missing: games %d to %d\n", run[0], run[1])
		}
	}
	for _, path := range a.Extra {
		printf("extra: %s\n", text.Line(path))
	}
	for _, altered := range a.Altered {
		printf("altered: %s: %s\n", text.Line(altered.Path), text.Line(altered.Problem))
	}
	count := fmt.Sprintf("%s of %s", text.Number(a.Verified), text.Count(a.Planned, "game"))
	if a.Unchecked > 0 {
		printf("Could not check %s: with --keep %s, only the result is left.\n", text.Count(a.Unchecked, "game"), folder.Spec.Keep)
	}
	if !a.OK {
		if kind := folder.Spec.Kind; (kind == contest.Swiss || kind == contest.Knockout) && a.Verified < a.Planned {
			printf("A %s is seated from its results, so no round after the first incomplete one was checked.\n", kind)
		}
		if a.Unfinished {
			printf("There is no standings.json, so it may only be unfinished. Go on with: %s\n", resumeCommand(folder))
		}
		printf("The audit failed. Verified: %s.\n", count)
		return
	}
	if a.RulesChecked {
		printf("Verified %s against the rules and the plan.\n", count)
	} else {
		printf("Verified %s against the plan. The rules were not checked, as the game is not repeatable.\n", count)
	}
	if info := folder.Spec.Settings.Info; info != nil && len(info.Earlier) > 0 {
		printf("The game's folder was mended %s during the contest.\n", text.Count(len(info.Earlier), "time"))
	}
	for _, late := range a.Late {
		printf("%s came late: it was added on %s.\n", text.Line(late.Name), late.Time.UTC().Format("2 Jan 2006 at 15:04 UTC"))
	}
	if len(a.AbsentBots) > 0 {
		printf("The folder no longer has its copy of %s, so that was not checked.\n", text.Line(text.List(a.AbsentBots, "or")))
	}
	if len(a.Dropped) > 0 {
		printf("By standings.json, these games of earlier rounds were dropped when the time ran out: %s\n", text.Clip(fmt.Sprint(a.Dropped), 500))
	}
	if a.StoppedEarly {
		printf("By standings.json, the time ran out before the others were played.\n")
		if folder.Spec.Kind != contest.Knockout && a.Verified%folder.RoundSize() != 0 {
			printf("Its last round is part played, so the table is not balanced. Which of that round's games were played cannot be checked.\n")
		}
	}
	printf("Digest: %s\n", a.Digest)
}
