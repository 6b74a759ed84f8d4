package main

import (
	"cmp"
	"errors"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"sync/atomic"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/gavel-judge/gavel/internal/badinput"
	"github.com/gavel-judge/gavel/internal/filelock"
	"github.com/gavel-judge/gavel/internal/paths"
	"github.com/gavel-judge/gavel/internal/text"
	"github.com/gavel-judge/gavel/judge/contest"
	"github.com/gavel-judge/gavel/judge/viewer"
)

func init() { commands = append(commands, leagueCommand) }

func leagueCommand() *cli.Command {
	return &cli.Command{
		Name: "league", ArgsUsage: "DIR [BOT…]",
		Usage: "rate the versions of a bot against each other, adding new ones as you go",
		Flags: slices.Concat(gameFlags(
			&cli.IntFlag{Name: "games", DefaultText: "until Ctrl-C", Usage: "play `N` more games"},
			&cli.StringFlag{Name: "time", Usage: "play for this `TIME`, such as 20m"},
			&cli.StringSliceFlag{Name: "retire", KeepSpace: true, Usage: "stop the bot called `NAME` from playing, and keep its results"},
			playersFlag(), keepFlag(), compressFlag(),
		), []cli.Flag{watchFlag(), titleFlag("watch"), jobsFlag(), jsonFlag()}, clusterFlags()),
		Action: league,
	}
}

func league(c *cli.Context) error {
	if err := needArgs(c, 1, -1); err != nil {
		return err
	}
	options, err := runOptions(c)
	if err != nil {
		return err
	}
	if games := c.Int("games"); games < 0 {
		return badinput.Flagf("games", "must be 0 or more, not %d", games)
	} else if c.IsSet("games") {
		options.Games = &games
	}
	// What is gathered of a bot waits here until the league has its copy.
	scratch, err := os.MkdirTemp("", "gavel-league-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	read := readNewLeague
	if paths.Exists(filepath.Join(c.Args().First(), "contest.json")) {
		read = readLeague
	}
	entrants, store, err := read(c, scratch)
	if err != nil {
		return err
	}
	return withCluster(c, entrants, store, func(folder *contest.Folder, remote contest.Remote) error {
		_ = os.RemoveAll(scratch) // A league that is killed would leave it.
		options.Remote = remote
		return playLeague(c, folder, options)
	})
}

// A leagueSite serves the pages of whichever Folder is running.
type leagueSite struct{ atomic.Pointer[viewer.Site] }

func (s *leagueSite) ServeHTTP(w http.ResponseWriter, r *http.Request) { s.Load().ServeHTTP(w, r) }

func (s *leagueSite) Stop() { s.Load().Stop() }

// playLeague runs a league, and takes it up again whenever another terminal changes its bots.
func playLeague(c *cli.Context, folder *contest.Folder, o contest.Options) (err error) {
	var site leagueSite
	var w *watch
	defer func() { w.close() }()
	var final *contest.Standings
	o.Finished = func(s *contest.Standings) { final = s }
	// A run lets go of the folder when the bots change. Without a lock over all the
	// runs, the terminal that changed them could take the league from this one.
	unlock, err := filelock.Take(filepath.Join(folder.Dir, ".league.lock"), 500*time.Millisecond)
	if err == nil {
		defer unlock()
	} else if errors.Is(err, filelock.ErrHeld) {
		err = badinput.Errorf("%w in %s: wait for it, or stop it first", contest.ErrPlaying, folder.Dir)
	}
	for err == nil {
		site.Store(viewer.NewSite(folder, viewer.PageOptions{Title: c.String("title")}))
		if c.Bool("watch") && w == nil {
			if w, err = startWatch(c, &site, "projector.html"); err != nil {
				return err
			}
		}
		if err = runLeague(c, folder, &o); !errors.Is(err, contest.ErrChanged) {
			break
		}
		if folder, err = contest.Open(folder.Dir); err != nil {
			return err
		}
	}
	changes := c.NArg() > 1 || c.IsSet("retire")
	if errors.Is(err, contest.ErrPlaying) && changes {
		progressf("Another gavel is playing in %s, and takes up the change at once.", folder.Dir)
		final, err = folder.Standings()
	}
	if final == nil {
		if !badinput.Is(err) {
			progressf("Every finished game is kept. Go on with: %s", resumeCommand(folder))
		}
		return err
	}
	if lacking := folder.Spec.Lacking(); lacking > 0 {
		notice("nothing can be played until the league has %s more: gavel league %s BOT…", text.Count(lacking, "bot"), text.Shell(folder.Dir))
	}
	if c.Err() == nil {
		defer w.linger(c)
	}
	return cmp.Or(printStandings(c, folder, final), err)
}

// runLeague takes what it has played off the games and the time that o allows.
func runLeague(c *cli.Context, folder *contest.Folder, o *contest.Options) error {
	bar, began, played := newProgressBar(folder, o.Time), time.Now(), 0
	defer bar.close()
	idle := folder.Spec.Lacking() > 0 || o.Games != nil && *o.Games == 0
	o.Notice, o.Progress = bar.notice, func(p contest.Progress) {
		if p.Last != nil {
			played++
		}
		if !idle {
			bar.update(p)
		}
	}
	err := folder.Run(c.Context, *o)
	if o.Games != nil {
		o.Games = new(max(0, *o.Games-played))
	}
	if o.Time > 0 {
		o.Time = max(1, o.Time-time.Since(began))
	}
	return err
}

func printLeagueNotes(folder *contest.Folder) {
	if folder.Spec.Kind != contest.League {
		return
	}
	printf("\nA league is ranked by Elo, as its best bots play the most, and mostly each other.\n")
	if retired := folder.Spec.Retired; len(retired) > 0 {
		printf("Retired: %s\n", text.Line(text.List(retired, "and")))
	}
}
