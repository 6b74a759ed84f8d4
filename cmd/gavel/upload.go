package main

import (
	"cmp"
	"net"
	"net/url"
	"os"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/gavel-judge/gavel/internal/text"
	"github.com/gavel-judge/gavel/judge/arena"
)

// uploadFlag is what submit takes for an arena. GAVEL_TOKEN is read by hand,
// so that --help never shows it.
func uploadFlag() cli.Flag {
	return &cli.StringFlag{Name: "token", Usage: "your `TOKEN` for an arena", DefaultText: "$GAVEL_TOKEN"}
}

func isURL(to string) bool { return strings.Contains(to, "://") }

func submitToArena(c *cli.Context) error {
	token := cmp.Or(c.String("token"), os.Getenv("GAVEL_TOKEN"))
	if token == "" {
		return usagef(c, "an arena needs the token that its organiser gave you: set GAVEL_TOKEN, or give --token")
	}
	client, err := arena.NewClient(c.String("to"), token)
	if err != nil {
		return err
	}
	for _, name := range c.LocalFlagNames() {
		if !slices.Contains([]string{"to", "token", "name", "json"}, name) {
			notice("--%s is ignored: an arena checks with its own settings", name)
		}
	}
	if u, err := url.Parse(c.String("to")); err == nil && u.Scheme == "http" && u.Hostname() != "localhost" && !net.ParseIP(u.Hostname()).IsLoopback() {
		notice("warning: over http:// your token travels unencrypted")
	}
	sub, err := client.Upload(c.Context, c.Args().First(), c.String("name"))
	if err != nil {
		return err
	}
	progressf("Stored as submission %d of %s. Waiting for the check, which goes on without you: %s", sub.ID, sub.Entrant, client.Page(sub.ID))
	if sub, err = client.Wait(c.Context, sub.ID); err != nil {
		return err
	}
	return printSubmission(c, sub)
}

func printSubmission(c *cli.Context, sub *arena.Submission) (err error) {
	passed := sub.Status == "passed"
	switch {
	case c.Bool("json"):
		err = printJSON(struct {
			OK bool `json:"ok"`
			*arena.Submission
		}{passed, sub})
	case !passed:
		printf("%sRefused: %s\nIf an earlier submission passed, it still plays.\n", text.Lines(sub.Log), text.Line(sub.Reason))
	case sub.Playing:
		printf("%sEntered %s as submission %d\nSHA-256 %s\n", text.Lines(sub.Log), text.Line(sub.Entrant), sub.ID, text.Line(sub.SHA256))
	default:
		printf("%sSubmission %d passed, but a later one plays.\n", text.Lines(sub.Log), sub.ID)
	}
	if err == nil && !passed {
		return errReported
	}
	return err
}
