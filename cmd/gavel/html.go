package main

import (
	"bytes"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/gavel-judge/gavel/internal/badinput"
	"github.com/gavel-judge/gavel/internal/text"
	"github.com/gavel-judge/gavel/judge"
	"github.com/gavel-judge/gavel/judge/contest"
	"github.com/gavel-judge/gavel/judge/replay"
	"github.com/gavel-judge/gavel/judge/viewer"
)

func pageFlags() []cli.Flag {
	return []cli.Flag{
		&cli.StringFlag{Name: "html", Usage: "write the game as a web page to `FILE`"},
		boolFlag("open", "show the game in a browser"),
	}
}

// wantsPage reports whether a command was asked for HTML.
func wantsPage(c *cli.Context) bool { return c.IsSet("html") || c.Bool("open") }

// pageOutput returns where --html says to write, or "" if it is left out.
func pageOutput(c *cli.Context, others ...string) (string, error) {
	for _, other := range others {
		if c.IsSet(other) {
			return "", usagef(c, "--html and --open do not go with --%s", other)
		}
	}
	if c.IsSet("html") && c.String("html") == "" {
		return "", usagef(c, "--html needs a name to write to")
	}
	return c.String("html"), nil
}

// writeReplayPage serves replay's --html and --open. r was read from path.
func writeReplayPage(c *cli.Context, path string, r *replay.Replay) error {
	out, err := pageOutput(c, "verify", "bot", "input")
	if err != nil {
		return err
	}
	fragment := ""
	if c.IsSet("turn") {
		fragment = fmt.Sprintf("turn=%d", c.Int("turn"))
		_, err = judge.PositionAt(r, c.Int("turn"))
	}
	var page bytes.Buffer
	if err == nil {
		err = viewer.WriteReplay(&page, r, viewer.PageOptions{Redact: c.Bool("redact")})
	}
	if err != nil {
		return badinput.Errorf("replay %s: %w", path, err)
	}
	if out != "" {
		err = writeNew(out, page.Bytes())
	} else {
		out, err = newOutput("game", ".html", func(path string) error {
			if _, err := os.Lstat(path); err == nil {
				return fs.ErrExist
			}
			return writeNew(path, page.Bytes())
		})
	}
	if err != nil {
		return err
	}
	return announcePage(c, out, fragment)
}

func siteFlags() []cli.Flag {
	return []cli.Flag{
		&cli.StringFlag{Name: "html", Usage: "write a web site with the standings and every game to the folder `OUT`"},
		boolFlag("open", "show the standings and every game in a browser"),
		boolFlag("redact", "with --html: leave out the bots' logs, notes and rejected answers"),
		boolFlag("anonymous", "with --html: as --redact, and also show aliases in place of names; DIR/"+aliasFile+" says who is who"),
		titleFlag("html", "open"),
	}
}

// titleFlag names a contest's pages, which one of the other flags must ask for.
func titleFlag(others ...string) cli.Flag {
	return &cli.StringFlag{
		Name: "title", Usage: "with --" + others[0] + ": use this `TEXT` as the title of the pages",
		Action: func(c *cli.Context, _ string) error {
			if !slices.ContainsFunc(others, c.IsSet) {
				return usagef(c, "--title needs --%s", others[0])
			}
			return nil
		},
	}
}

// wantsSite reports whether standings was given any of siteFlags.
func wantsSite(c *cli.Context) bool { return wantsPage(c) || c.Bool("redact") || c.Bool("anonymous") }

// writeSite serves standings' --html and --open.
func writeSite(c *cli.Context, folder *contest.Folder) error {
	out, err := pageOutput(c, "json", "csv", "entrant", "verify")
	switch {
	case !wantsPage(c) && c.Bool("anonymous"):
		return usagef(c, "--anonymous needs --html")
	case !wantsPage(c):
		return usagef(c, "--redact needs --html")
	case err == nil && out == "":
		out, err = newOutput("site", "", func(path string) error { return os.Mkdir(path, 0o755) })
	}
	if err == nil {
		site := viewer.NewSite(folder, viewer.PageOptions{Redact: c.Bool("redact"), Title: c.String("title")})
		if c.Bool("anonymous") {
			err = writeAnonymously(c, site, folder, out)
		} else {
			err = site.Write(c.Context, out)
		}
	}
	if err != nil {
		return err
	}
	standings, err := folder.Standings()
	if err != nil {
		return err
	}
	noteTorn(folder, standings)
	return announcePage(c, filepath.Join(out, "index.html"), "")
}

// noteTorn says so if standings leave out replays that are cut off.
func noteTorn(folder *contest.Folder, s *contest.Standings) {
	if s.Torn > 0 {
		notice("left out %s that cannot be read to the end; gavel standings %s --verify names them", text.Count(s.Torn, "replay"), text.Shell(folder.Dir))
	}
}

// announcePage prints where a page is, and opens it if --open says so.
func announcePage(c *cli.Context, path, fragment string) error {
	if info, err := os.Lstat(path); err != nil || !info.Mode().IsRegular() {
		return nil // It went to a pipe or a device, such as /dev/stdout.
	}
	absolute, err := filepath.Abs(path)
	if err != nil {
		return err
	}
	address := (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(absolute), "/"), Fragment: fragment}).String()
	printf("%s\n", address)
	if c.Bool("open") {
		if err := openBrowser(address); err != nil {
			notice("%v: open the page yourself", err)
		}
	}
	return nil
}
