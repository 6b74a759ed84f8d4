package cluster

import (
	"bytes"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"time"

	json "github.com/goccy/go-json"

	"github.com/gavel-judge/gavel/internal/strictjson"
	"github.com/gavel-judge/gavel/judge"
	"github.com/gavel-judge/gavel/judge/bot"
)

// format is the version of the messages. Two versions must be able to tell each
// other that they differ. So never change what seal does, the subjects that name no
// run, or the fields of announcement and notice.
const format = 2

// A message is one of the types below. Its kind is signed with it, so that it
// cannot be passed off as another.
type message interface{ kind() string }

// A hello is a worker asking what there is to play.
type hello struct{}

// An announcement describes a run. With no Run, it only says that a coordinator is there.
type announcement struct {
	build
	Run string `json:"run,omitempty"`
	// Title is what people call the contest.
	Title    string        `json:"title,omitempty"`
	Manifest blob          `json:"manifest,omitzero"`
	AckWait  time.Duration `json:"ack_wait_ns,omitempty"`
	Over     bool          `json:"over,omitempty"`
}

// A notice is a worker saying that it joins a run, cannot, or leaves.
type notice struct {
	Worker  string `json:"worker"`
	Run     string `json:"run,omitempty"`
	Jobs    int    `json:"jobs,omitempty"`
	Sandbox bool   `json:"sandbox,omitempty"`
	Refused string `json:"refused,omitempty"`
	Left    bool   `json:"left,omitempty"`
}

// A job is a game on the queue.
type job struct {
	Index int `json:"index"`
	// Attempt tells apart the times that one game is put on the queue.
	Attempt   int64   `json:"attempt"`
	Round     int     `json:"round"`
	Seed      int64   `json:"seed"`
	SeatSeeds []int64 `json:"seat_seeds"`
	// Entrants holds positions in the manifest's, by seat.
	Entrants []int `json:"entrants"`
	// Flags is by seat, and replaces the entrants' own. It is empty if no bot has any.
	Flags [][]string `json:"flags,omitempty"`
	// Avoid names the workers that have failed at it.
	Avoid []string `json:"avoid,omitempty"`
}

// An outcome is what came of a job. Unless it says otherwise, the replay is the
// message's body.
type outcome struct {
	Index   int    `json:"index"`
	Attempt int64  `json:"attempt"`
	Worker  string `json:"worker"`
	// Stored is a replay that is too large for a message.
	Stored blob `json:"stored,omitzero"`
	// Failure is why the worker could not play the game.
	Failure string `json:"failure,omitempty"`
	// Referee is set if the game's referee is to blame for the Failure.
	Referee refereeFailure `json:"referee,omitzero"`
	// Declined says that the worker did not play, because it is in the job's Avoid.
	Declined bool `json:"declined,omitempty"`
	// Lost says that maxDeliveries workers took the job and none answered.
	Lost bool `json:"lost,omitempty"`
}

// A refereeFailure is a referee.Failure as it travels.
type refereeFailure struct {
	Step  int    `json:"step"`
	Cause string `json:"cause"`
	Log   string `json:"log,omitempty"`
}

func (hello) kind() string        { return "hello" }
func (announcement) kind() string { return "terms" }
func (notice) kind() string       { return "notice" }
func (job) kind() string          { return "job" }
func (outcome) kind() string      { return "outcome" }

// A manifest is what all of a run's games share. It is an object, since it can
// be larger than a message.
type manifest struct {
	Settings judge.Settings `json:"settings"`
	// Game is the game's folder, if it has one. It travels as a folder bot does.
	Game *shippedBot `json:"game,omitempty"`
	// Maps holds the fixed maps, by position in Settings.Maps.
	Maps     []blob       `json:"maps"`
	Entrants []shippedBot `json:"entrants"`
}

// A shippedBot has only its file's name as Path, and no Dir.
type shippedBot struct {
	Bot     bot.Bot `json:"bot"`
	Archive blob    `json:"archive,omitzero"`
	// RunBits tells apart copies of a folder that differ only in those, as its hash does not.
	RunBits string `json:"run_bits,omitempty"`
}

// A namespace is the part of a server that belongs to one token.
type namespace struct {
	prefix string
	key    []byte
}

func namespaceFor(token string) namespace {
	return namespace{
		prefix: "gavel." + hex.EncodeToString(sign([]byte(token), "subjects", nil)[:8]) + ".",
		key:    sign([]byte(token), "signatures", nil),
	}
}

func (s namespace) hellos() string             { return s.prefix + "hello" }
func (s namespace) announcements() string      { return s.prefix + "terms" }
func (s namespace) notices() string            { return s.prefix + "notices" }
func (s namespace) jobs(run string) string     { return s.prefix + run + "." + jobsConsumer }
func (s namespace) outcomes(run string) string { return s.prefix + run + "." + outcomesConsumer }

// The consumers of a run's stream. The stream and the object store have the
// run's own name.
const (
	jobsConsumer     = "jobs"
	outcomesConsumer = "outcomes"
)

func sign(key []byte, kind string, data []byte) []byte {
	mac := hmac.New(sha256.New, key)
	mac.Write([]byte("gavel/" + kind + "\n"))
	mac.Write(data)
	return mac.Sum(nil)
}

// seal returns a message as it is sent: a signature, a line of JSON, the body.
func seal[M message](s namespace, m M, body []byte) []byte {
	head, _ := json.Marshal(m) // Every field of a message encodes.
	data := make([]byte, sha256.Size, sha256.Size+len(head)+1+len(body))
	data = append(append(append(data, head...), '\n'), body...)
	copy(data, sign(s.key, m.kind(), data[sha256.Size:]))
	return data
}

var errUnsigned = errors.New("it is not signed with the token")

// unseal undoes seal.
func unseal[M message](s namespace, data []byte) (m M, body []byte, err error) {
	if len(data) < sha256.Size || !hmac.Equal(data[:sha256.Size], sign(s.key, m.kind(), data[sha256.Size:])) {
		return m, nil, errUnsigned
	}
	head, body, _ := bytes.Cut(data[sha256.Size:], []byte("\n"))
	err = decode(head, &m)
	return m, body, err
}

func decode[T any](data []byte, into *T) error {
	if _, err := strictjson.Parse(data); err != nil {
		return err
	}
	return json.Unmarshal(data, into)
}
