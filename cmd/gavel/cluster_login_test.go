package main

import (
	"testing"

	"github.com/nats-io/nats-server/v2/server"

	"github.com/gavel-judge/gavel/internal/testnats"
)

func TestTheJoinCommandHidesALoginInTheURL(t *testing.T) {
	t.Parallel()
	host := testnats.Start(t, func(o *server.Options) { o.Username, o.Password = "judge", "hunter2" }).Addr().String()
	newRig(t).contest("far", "--nats", "nats://judge:hunter2@"+host, "--jobs", "0").says(`--nats '?nats://judge:PASSWORD@` + host)
	for given, want := range map[string]string{
		"tls://s3cret@a:1,b:2": "tls://SECRET@a:1,b:2",
		"u:p@ss@a, ws://u:p@b": "u:PASSWORD@a, ws://u:PASSWORD@b",
	} {
		if got := hideLogins(given); got != want {
			t.Errorf("%s is shown as %s", given, got)
		}
	}
}
