package main

import (
	"cmp"
	"fmt"
	"net"
	"net/url"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/gavel-judge/gavel/internal/text"
	"github.com/gavel-judge/gavel/judge/arena"
)

// uploadFlag is what submit takes for an arena. GAVEL_TOKEN is read by hand,
// so that --help never shows it.
func uploadFlag() cli.Flag {
	return &cli.StringFlag{Name: "token", Usage: "the `TOKEN` that the arena's organiser gave you", DefaultText: "$GAVEL_TOKEN"}
}

// isURL also holds for an address without its scheme, such as localhost:8080.
// Making a folder of that name would tell an entrant that it had entered.
func isURL(to string) bool {
	if strings.Contains(to, "://") {
		return true
	}
	if _, err := os.Stat(to); err == nil {
		return false
	}
	host, _, _ := strings.Cut(strings.ToLower(to), "/")
	return net.ParseIP(host) != nil ||
		regexp.MustCompile(`^(localhost|https?:?|.*:\d+|([a-z\d-]+\.)+[a-z]{2,})$`).MatchString(host)
}

func submitToArena(c *cli.Context) error {
	if to := c.String("to"); !strings.Contains(to, "://") {
		return usagef(c, "nothing was entered: start an arena's address with https:// or http://, or write %s for a new folder", text.Shell("./"+to))
	}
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
		printf("%sRefused: %s\n%s\n", text.Lines(sub.Log), text.Line(sub.Reason), whatPlays(sub))
	case sub.Playing:
		printf("%sEntered %s as submission %d\nSHA-256 %s\n", text.Lines(sub.Log), text.Line(sub.Entrant), sub.ID, text.Line(sub.SHA256))
	case sub.PlayingID != nil && *sub.PlayingID == 0:
		printf("%sSubmission %d passed, but the organiser has taken you out, so it does not play.\n", text.Lines(sub.Log), sub.ID)
	default:
		printf("%sSubmission %d passed, but a later one plays.\n", text.Lines(sub.Log), sub.ID)
	}
	if err == nil && !passed {
		return errReported
	}
	return err
}

func whatPlays(refused *arena.Submission) string {
	switch {
	case refused.PlayingID == nil:
		return "If an earlier submission passed, it still plays."
	case *refused.PlayingID == 0:
		return "None of your submissions plays."
	}
	return fmt.Sprintf("Your submission %d still plays.", *refused.PlayingID)
}
