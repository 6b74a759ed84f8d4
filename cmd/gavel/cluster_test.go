package main

import (
	"fmt"
	"os"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/gavel-judge/gavel/internal/testenv"
	"github.com/gavel-judge/gavel/internal/testnats"
)

func TestWorkersGiveTheLocalStandings(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	far, url := r.coordinator()
	// Each holds a game before either may finish one.
	a, b := r.worker(url, "a", "GATE="+r.path("a")), r.worker(url, "b", "GATE="+r.path("b"))
	r.await("a.waiting")
	r.await("b.waiting")
	r.touch("a")
	r.touch("b")
	r.likeLocal(far)
	if first, second := r.header("0.jsonl").Worker, r.header("1.jsonl").Worker; first+second != "ab" && first+second != "ba" {
		t.Errorf("the first two replays name the workers %q and %q", first, second)
	}
	game, _ := os.ReadFile(r.path("far", "games", "0.jsonl"))
	spec, _ := os.ReadFile(r.path("far", "contest.json"))
	if !strings.Contains(string(game), `token=\n`) {
		t.Errorf("the bot saw a token, or logged nothing:\n%s", game)
	}
	if all := fmt.Sprintf("%s%s%s%s%s", game, spec, &far.stderr, &a.stderr, &b.stderr); strings.Count(all, r.token) != 1 {
		t.Errorf("the token belongs in the join command alone:\n%s", all)
	}
	if left, _ := os.ReadDir(r.path("cache", "gavel", "scratch")); len(left) > 0 {
		t.Errorf("the coordinator left %v", left)
	}
}

func TestAWorkerForOneContestCountsItsGamesAndLeavesQuietly(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	far, url := r.coordinator()
	only := r.start(nil, "worker", "--nats", url, "--jobs", "1", "--no-sandbox", "--once")
	r.likeLocal(far)
	status := only.status()
	if said := only.stderr.String(); status != 0 || !strings.Contains(said, "played 8 of its games") || strings.Contains(said, "trying again") {
		t.Errorf("the worker exited with %d, and said:\n%s", status, said)
	}
}

func TestAWorkerKilledMidGame(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	far, url := r.coordinator("--ack-wait", "2s")
	doomed := r.worker(url, "doomed", "STEPS=turn4:pid="+r.path("pid")+" turn4:hang")
	r.await("pid")
	doomed.signal(syscall.SIGKILL)
	r.worker(url, "heir")
	r.likeLocal(far)
	if got := r.header("0.jsonl").Worker; got != "heir" {
		t.Errorf("game 0 is %s's", got)
	}
}

func TestAWorkerThatLeavesHandsItsGameBackAtOnce(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	far, url := r.coordinator("--ack-wait", "1h")
	// Some of its jobs are idle, and must not be given what the others hand back.
	leaver := r.start([]string{"GATE=" + r.path("gate")}, "worker", "--nats", url, "--name", "leaver", "--jobs", "12", "--no-sandbox")
	// A game that was still on its way to it would be lost for the hour.
	testenv.Eventually(t, "it to hold all the games", func() bool { return len(testenv.PIDs(r.path("gate.waiting"))) == 8 })
	leaver.signal(syscall.SIGINT)
	leaver.fails(exitInterrupted, "interrupted")
	far.says("worker leaver left")
	r.worker(url, "heir")
	r.likeLocal(far)
}

func TestAWorkerPausedPastItsAckWaitComesBack(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	far, url := r.coordinator("--ack-wait", "2s")
	sleeper := r.worker(url, "sleeper", "GATE="+r.path("gate"))
	r.await("gate.waiting")
	sleeper.pause()
	longEnough := time.After(2500 * time.Millisecond)
	// The stand-in hangs in the odd games, where its bot sits second, and has jobs
	// to spare for game 0, whenever that comes round.
	standIn := r.start([]string{"STEPS=turn1:hang"}, "worker", "--nats", url, "--name", "stand-in", "--jobs", "6", "--no-sandbox")
	if got := r.header("0.jsonl").Worker; got != "stand-in" {
		t.Fatalf("game 0 is %s's", got)
	}
	standIn.signal(syscall.SIGINT)
	standIn.status()
	<-longEnough
	r.touch("gate")
	sleeper.resume()
	sleeper.says("game 0 failed here: the worker stood still")
	r.likeLocal(far)
	if first, last := r.header("0.jsonl").Worker, r.header("7.jsonl").Worker; first != "stand-in" || last != "sleeper" {
		t.Errorf("the first game is %s's and the last is %s's", first, last)
	}
}

func TestAPausedWorkerCostsNoBotItsTurn(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	far, url := r.coordinator("--setup-ms", "2000", "--games", "2")
	// The bot stands still with its worker, as on a machine that is paused.
	frozen := r.worker(url, "frozen", "GATE="+r.path("gate"))
	r.await("gate.waiting")
	frozen.pause()
	time.Sleep(2500 * time.Millisecond)
	woken := time.Now().Truncate(time.Millisecond)
	frozen.resume()
	testenv.Eventually(t, "the bot to be timed out", func() bool { return len(testenv.PIDs(r.path("gate.waiting"))) > 1 })
	r.touch("gate")
	far.says("failed on worker frozen: the worker stood still")
	if far.result(); r.header("0.jsonl").Started.Before(woken) {
		t.Error("the game with the timeout counts")
	}
}

func TestAGameLongerThanTheAckWaitIsPlayedOnce(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	far, url := r.coordinator("--ack-wait", "3s")
	r.worker(url, "slow", "GATE="+r.path("gate"))
	r.await("gate.waiting")
	// This one is idle from its last game on, and would get game 0 if anyone could.
	r.worker(url, "quick")
	r.await("far", "games", "7.jsonl")
	time.Sleep(5 * time.Second)
	r.touch("gate")
	r.likeLocal(far)
	if got := r.header("0.jsonl").Worker; got != "slow" {
		t.Errorf("game 0 is %s's", got)
	}
}

func TestACoordinatorKilledAndResumed(t *testing.T) {
	t.Parallel()
	for _, kind := range []string{"embedded", "external"} {
		t.Run(kind, func(t *testing.T) {
			t.Parallel()
			r := newRig(t)
			flags := []string{"--jobs", "0", "--listen", testnats.Reserve(t).String()}
			var server *testnats.Server
			if kind == "external" {
				server = testnats.Start(t, testnats.Token(r.token))
				flags = []string{"--jobs", "0", "--nats", server.ClientURL()}
			}
			first := r.contest("far", flags...)
			url := first.url()
			// The worker outlives the coordinator, in the middle of game 1.
			stuck := r.worker(url, "stuck", "STEPS=turn1:pid="+r.path("pid")+" turn1:hang")
			r.await("far", "games", "0.jsonl")
			r.await("pid")
			first.signal(syscall.SIGKILL)
			first.status()

			second := r.start(nil, append([]string{"contest", "--resume", "far", "--json"}, flags...)...)
			second.says("worker stuck joined")
			stuck.says("; this worker played")
			// Leaving with a game on its way to it would cost the acknowledgement wait.
			testenv.Eventually(t, "it to hang again", func() bool { return len(testenv.PIDs(r.path("pid"))) > 1 })
			stuck.signal(syscall.SIGINT)
			r.worker(url, "fresh")
			r.likeLocal(second)
			if got := r.header("0.jsonl").Worker; got != "stuck" {
				t.Errorf("game 0 was played again, by %s", got)
			}
			if server != nil && server.Streams() > 0 {
				t.Errorf("%d streams are left on the server", server.Streams())
			}
		})
	}
}

func TestResumeMovesBetweenLocalAndDistributed(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.contest("far", "--jobs", "1").result()
	remove := func(files ...string) {
		for _, file := range files {
			if err := os.Remove(r.path("far", "games", file)); err != nil {
				t.Fatal(err)
			}
		}
	}
	remove("2.jsonl", "5.jsonl")
	far := r.start(nil, "contest", "--resume", "far", "--listen", "127.0.0.1:0", "--jobs", "0")
	r.start(nil, "worker", "--nats", far.url(), "--name", "w", "--no-sandbox", "--once").result()
	far.result()
	remove("5.jsonl")
	r.likeLocal(r.start(nil, "contest", "--resume", "far", "--json"))
	if kept, again := r.header("2.jsonl").Worker, r.header("5.jsonl").Worker; kept != "w" || again != "" {
		t.Errorf("games 2 and 5 name the workers %q and %q", kept, again)
	}
}

func TestLocalJobsTakeWhatAKilledWorkerHeld(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	far := r.start([]string{"GATE=" + r.path("here")}, r.contestArgs("far", "--listen", "127.0.0.1:0", "--jobs", "1", "--ack-wait", "2s")...)
	doomed := r.worker(far.url(), "doomed", "GATE="+r.path("there"))
	r.await("there.waiting")
	doomed.signal(syscall.SIGKILL)
	r.touch("here")
	r.likeLocal(far)
}

func TestAWrongTokenGetsInNowhere(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	far, url := r.coordinator()
	r.worker(url, "stranger", "GAVEL_TOKEN=wrong").fails(exitBadInput, "refused the token")
	r.worker(url, "stranger", "GAVEL_TOKEN=").fails(exitBadInput, "there is no token")
	r.contest("other", "--nats", url, "--token", "wrong").fails(exitBadInput, "refused the token or credentials: give the login that the server")

	// A server that asks for no login lets it connect, and that is all.
	open := testnats.Start(t).ClientURL()
	shared := r.contest("shared", "--nats", open, "--jobs", "0")
	shared.says("Playing")
	stranger := r.worker(open, "stranger", "GAVEL_TOKEN=wrong")
	stranger.says("waits for a contest with its token")
	r.worker(open, "friend")
	shared.result()
	if all := fmt.Sprint(&far.stderr, &shared.stderr); strings.Contains(all, "stranger") || strings.Contains(stranger.stderr.String(), "joined") {
		t.Errorf("the stranger got in:\n%s%s", all, &stranger.stderr)
	}
}

func TestAMatchWithAGeneratedToken(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	args := []string{"match", "greedy", "random", "--sprt", "0,50", "--seed", "3", "--turn-ms", "60000", "--setup-ms", "60000", "--json"}
	far := r.start([]string{"GAVEL_TOKEN="}, append(args, "--listen", "127.0.0.1:0", "--jobs", "0")...)
	token := far.says(`GAVEL_TOKEN=(\w{26}) gavel worker`)[1]
	r.start([]string{"GAVEL_TOKEN="}, "worker", "--nats", far.url(), "--token", token, "--jobs", "3", "--no-sandbox", "--once").result()
	// The bots' times differ, and so does the folder in a replay's path.
	varying := regexp.MustCompile(`"bots".*|match-[0-9-]+`)
	got := varying.ReplaceAllString(far.result(), "")
	if want := varying.ReplaceAllString(r.start(nil, args...).result(), ""); got != want || !strings.Contains(got, `"verdict":"h1"`) {
		t.Errorf("with workers:\n%swithout:\n%s", got, want)
	}
}

func TestWorkersOverTLS(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	ours, theirs := testnats.NewCertificate(t), testnats.NewCertificate(t)
	far, url := r.coordinator("--nats-cert", ours.Cert, "--nats-key", ours.Key, "--nats-ca", ours.Cert)
	join := func(flags ...string) *node {
		return r.start(nil, append([]string{"worker", "--nats", url, "--no-sandbox", "--once"}, flags...)...)
	}
	join().fails(exitBadInput, "--nats-ca")
	join("--nats-ca", ours.Cert).fails(exitFailed, "cannot connect")
	join("--nats-ca", ours.Cert, "--nats-cert", theirs.Cert, "--nats-key", theirs.Key).fails(exitFailed, "cannot connect")
	join("--nats-ca", ours.Cert, "--nats-cert", ours.Cert, "--nats-key", ours.Key).result()
	r.likeLocal(far)
}

func TestWorkersWithCredentials(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	accounts, creds := testnats.Accounts(t)
	_, others := testnats.Accounts(t)
	certificate := testnats.NewCertificate(t)
	url := testnats.Start(t, accounts, certificate.Serve).ClientURL()
	far := r.contest("far", "--nats", url, "--creds", creds, "--nats-ca", certificate.Cert, "--jobs", "0")
	far.says("--creds")
	join := func(flags ...string) *node {
		return r.start(nil, append([]string{"worker", "--nats", url, "--nats-ca", certificate.Cert, "--no-sandbox"}, flags...)...)
	}
	join().fails(exitBadInput, "refused the token or credentials")
	join("--creds", others).fails(exitBadInput, "refused the token or credentials")
	join("--creds", creds)
	r.likeLocal(far)
}
