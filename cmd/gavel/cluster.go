package main

import (
	"cmp"
	"fmt"
	"os"
	"regexp"
	"strings"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/gavel-judge/gavel/internal/badinput"
	"github.com/gavel-judge/gavel/internal/text"
	"github.com/gavel-judge/gavel/judge/bot"
	"github.com/gavel-judge/gavel/judge/cluster"
	"github.com/gavel-judge/gavel/judge/contest"
)

const clusterCategory = "Other machines:"

// accessFlags are those of both a coordinator and a worker. The token has no
// EnvVars, as help would show its value.
func accessFlags(category string) []cli.Flag {
	var flags []cli.Flag
	for _, f := range [][2]string{
		{"nats", "meet at the NATS server at `URL`, which must have JetStream; put commas between several"},
		{"token", "the `SECRET` that a contest and its workers share; without this flag it is read from GAVEL_TOKEN"},
		{"creds", "log in to the NATS server with this credentials `FILE`"},
		{"nats-cert", "use the TLS certificate in this PEM `FILE` for NATS"},
		{"nats-key", "the PEM `FILE` with the key of --nats-cert"},
		{"nats-ca", "trust only certificates signed by the authority in this PEM `FILE`"},
	} {
		flags = append(flags, &cli.StringFlag{Name: f[0], Usage: f[1], Category: category})
	}
	return flags
}

// clusterFlags are those of every command that can have workers.
func clusterFlags() []cli.Flag {
	return append(accessFlags(clusterCategory),
		&cli.StringFlag{Name: "listen", Category: clusterCategory, Usage: "let workers on other machines join, by starting a NATS server on `ADDR`, such as :4222"},
		&cli.StringFlag{Name: "ack-wait", Category: clusterCategory, DefaultText: cluster.DefaultAckWait.String(), Usage: "give a worker's games to another when it has been silent for this `TIME`"},
	)
}

func readAccess(c *cli.Context) cluster.Access {
	return cluster.Access{
		// A token that was read from a file often brings its line ending along.
		URL: c.String("nats"), Token: strings.TrimSpace(cmp.Or(c.String("token"), os.Getenv("GAVEL_TOKEN"))),
		Credentials: c.String("creds"), Cert: c.String("nats-cert"), Key: c.String("nats-key"), CA: c.String("nats-ca"),
	}
}

func usesCluster(c *cli.Context) bool { return c.IsSet("listen") || c.IsSet("nats") }

// readClusterJobs is readJobs for a command that can leave its games to workers.
func readClusterJobs(c *cli.Context) (int, error) {
	switch {
	case !c.IsSet("jobs") || c.Int("jobs") != 0:
		return readJobs(c)
	case !usesCluster(c):
		return 0, badinput.Flag("jobs", usagef(c, "--jobs must be at least 1, unless workers play the games: add --listen or --nats"))
	}
	return 0, nil
}

// startCluster makes this process a coordinator, if its flags say so, and prints
// the command that joins it. Otherwise remote is nil. bots are the entrants, if
// they are known yet.
func startCluster(c *cli.Context, bots []bot.Bot) (remote contest.Remote, stop func(), err error) {
	if err := checkClusterFlags(c); err != nil || !usesCluster(c) {
		return nil, func() {}, err
	}
	if err := cluster.CheckBots(bots); err != nil {
		return nil, nil, err
	}
	o := cluster.Options{Access: readAccess(c), Listen: c.String("listen"), Log: clusterLog(c)}
	if o.AckWait, err = readAckWait(c); err != nil {
		return nil, nil, err
	}
	if o.Token == "" {
		o.Token = cluster.NewToken()
	} else if isArenaToken(o.Token) {
		return nil, nil, usagef(c, "the workers' token is an entrant's or an organiser's, and must be a secret of its own: unset GAVEL_TOKEN, or give another with --token")
	}
	coordinator, err := cluster.Start(c.Context, o)
	if err != nil {
		return nil, nil, err
	}
	progressf("To add a worker, run:\n  %s", joinCommand(coordinator.URL(), o))
	return coordinator, coordinator.Close, nil
}

// isArenaToken catches a GAVEL_TOKEN that was set for gavel submit. Its owner
// could run programs on the workers, and their owners could sign in with it.
func isArenaToken(token string) bool {
	return regexp.MustCompile(`^gavel_[a-z2-7]{26}$`).MatchString(token)
}

func readAckWait(c *cli.Context) (time.Duration, error) {
	if !c.IsSet("ack-wait") {
		return cluster.DefaultAckWait, nil
	}
	wait, err := time.ParseDuration(c.String("ack-wait"))
	if err != nil || wait < time.Second {
		return 0, usagef(c, "--ack-wait must be at least 1s, with a unit as in 30s or 2m, not %q", c.String("ack-wait"))
	}
	return wait, nil
}

func clusterLog(c *cli.Context) cluster.Log {
	if c.Command.Name == "serve" {
		log := arenaLog(c)
		return func(format string, args ...any) { log.Info("workers", "news", fmt.Sprintf(format, args...)) }
	}
	return func(format string, args ...any) {
		// The progress bar is wiped, and drawn again after the next game.
		if takesEscapes(os.Stderr) {
			fmt.Fprint(os.Stderr, "\r\x1b[K")
		}
		progressf(format, args...)
	}
}

func checkClusterFlags(c *cli.Context) error {
	switch {
	case c.IsSet("listen") && c.IsSet("nats"):
		return usagef(c, "--listen starts a NATS server and --nats uses yours: give one of them")
	case c.IsSet("listen") && c.String("listen") == "":
		return usagef(c, "--listen takes an address, such as :4222")
	}
	for _, flag := range clusterFlags() {
		if name := flag.Names()[0]; c.IsSet(name) && !usesCluster(c) {
			return usagef(c, "--%s is for games on other machines: add --listen or --nats", name)
		}
	}
	return nil
}

// joinCommand has the token in the environment, where other users' ps does not
// show it. Words in capitals stand for what the worker's owner must fill in.
func joinCommand(url string, o cluster.Options) string {
	words := []string{"GAVEL_TOKEN=" + text.Shell(o.Token), "gavel worker --nats", text.Shell(hideLogins(url))}
	if o.Listen != "" {
		if o.CA != "" {
			words = append(words, "--nats-ca", text.Shell(o.CA), "--nats-cert CERT --nats-key KEY")
		}
		return strings.Join(words, " ")
	}
	for _, file := range [][2]string{{"--creds", o.Credentials}, {"--nats-ca", o.CA}, {"--nats-cert", o.Cert}, {"--nats-key", o.Key}} {
		if file[1] != "" {
			words = append(words, file[0], text.Shell(file[1]))
		}
	}
	return strings.Join(words, " ")
}

// hideLogins replaces the secret in each of the URLs, which a NATS client takes
// to be the password, or a user without one. The command ends up in logs.
func hideLogins(urls string) string {
	list := strings.Split(urls, ",")
	for i, url := range list {
		at := strings.LastIndex(url, "@")
		if at < 0 {
			continue
		}
		start := 0
		if scheme, _, found := strings.Cut(url[:at], "://"); found {
			start = len(scheme) + len("://")
		}
		login := "SECRET"
		if user, _, found := strings.Cut(url[start:at], ":"); found {
			login = user + ":PASSWORD"
		}
		list[i] = url[:start] + login + url[at:]
	}
	return strings.Join(list, ",")
}
