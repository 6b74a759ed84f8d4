package cluster

import (
	"bytes"
	"encoding/hex"
	"errors"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/gavel-judge/gavel/internal/testenv"
	"github.com/gavel-judge/gavel/judge/bot"
)

// TestTheSampleMessagesOpen pins what other versions rely on. Each line of the
// sample is a signature in hexadecimal, a space and the message.
func TestTheSampleMessagesOpen(t *testing.T) {
	lines := strings.Split(string(must(os.ReadFile("../../testdata/cluster-1.txt"))), "\n")
	if got := namespaceFor("sample").hellos(); got != lines[0] {
		t.Errorf("the subject is %s, not %s", got, lines[0])
	}
	stored := blob{hashOf(nil), 5}
	opens(t, lines[1], hello{})
	opens(t, lines[2], announcement{build: build{1, "v1.0.0", "linux/amd64"}, Run: "gavel_1", Title: "finale", Manifest: stored, AckWait: time.Second})
	opens(t, lines[3], notice{Worker: "red", Run: "gavel_1", Refused: "too old"})
	opens(t, lines[4], job{Index: 3, Attempt: 4, Round: 1, Seed: 7, SeatSeeds: []int64{8, 9}, Entrants: []int{1, 0}, Avoid: []string{"red"}})
	opens(t, lines[5], outcome{Index: 3, Attempt: 4, Worker: "blue", Stored: stored})
}

// The second format adds a referee's failure, and a game to the manifest, which is its second line.
func TestTheSampleOfARefereedRunOpens(t *testing.T) {
	lines := strings.Split(string(must(os.ReadFile("../../testdata/cluster-2.txt"))), "\n")
	opens(t, lines[0], outcome{Index: 3, Attempt: 4, Worker: "blue", Failure: "the referee failed", Referee: refereeFailure{1, "it exited with status 3", "unlucky"}})
	var m manifest
	must(0, decode([]byte(lines[1]), &m))
	if m.Settings.Info.Check() != nil || m.Game.Bot.Kind != bot.Folder || m.Game.Bot.SHA256 != m.Settings.Info.SHA256 || m.Game.Archive.Size != 5 {
		t.Errorf("the manifest is %+v", m)
	}
}

func opens[M message](t *testing.T, line string, want M) {
	t.Helper()
	signature, text, _ := strings.Cut(line, " ")
	got, _, err := unseal[M](namespaceFor("sample"), append(must(hex.DecodeString(signature)), text+"\n"...))
	if diff := cmp.Diff(want, got, cmp.AllowUnexported(announcement{})); err != nil || diff != "" {
		t.Errorf("%s: %v %s", want.kind(), err, diff)
	}
}

func TestOnlyAnUntouchedMessageOpens(t *testing.T) {
	testenv.Property(t, func(t *rapid.T) {
		s := namespaceFor(rapid.String().Draw(t, "token"))
		want, body := outcome{Worker: rapid.String().Draw(t, "worker")}, rapid.SliceOf(rapid.Byte()).Draw(t, "body")
		data := seal(s, want, body)
		if got, gotBody, err := unseal[outcome](s, data); err != nil || got != want || !bytes.Equal(gotBody, body) {
			t.Fatalf("got %v, %q, %v", got, gotBody, err)
		}
		if _, _, err := unseal[job](s, data); !errors.Is(err, errUnsigned) {
			t.Fatalf("as another kind: %v", err)
		}
		data[rapid.IntRange(0, len(data)-1).Draw(t, "at")] ^= rapid.ByteRange(1, 255).Draw(t, "bits")
		if _, _, err := unseal[outcome](s, data); !errors.Is(err, errUnsigned) {
			t.Fatalf("altered: %v", err)
		}
	})
}

// FuzzMessages signs its input, as a worker with the token can.
func FuzzMessages(f *testing.F) {
	f.Add([]byte(`{"index":3,"seat_seeds":[8,9],"entrants":[1,0],"stored":{"sha256":"a","size":5}}` + "\nbody"))
	f.Add([]byte(`{"settings":{"maps":[{"name":"\u`))
	s := namespaceFor(token)
	f.Fuzz(func(t *testing.T, data []byte) {
		_, _, jobErr := unseal[job](s, append(sign(s.key, "job", data), data...))
		_, _, outcomeErr := unseal[outcome](s, append(sign(s.key, "outcome", data), data...))
		_, _, announcementErr := unseal[announcement](s, append(sign(s.key, "terms", data), data...))
		if err := errors.Join(jobErr, outcomeErr, announcementErr, decode(data, &manifest{})); errors.Is(err, errUnsigned) {
			t.Fatal(err)
		}
	})
}

func TestAURLNeedsAHost(t *testing.T) {
	for _, url := range []string{"", " ", ",", "nats://", ":4222", "nats://a,", "http://a", "nats://user:secret@"} {
		if _, err := hostsOf(url); err == nil || strings.Contains(err.Error(), "secret") {
			t.Errorf("%q gives %v", url, err)
		}
	}
	if got, err := hostsOf("nats://user:secret@a:1, b"); got != "a:1,b" {
		t.Errorf("got %q, %v", got, err)
	}
}
