package protocol

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"strconv"
	"time"

	json "github.com/goccy/go-json"
)

// A Bot plays games, one after another. Setup starts each.
type Bot[S, M any] interface {
	Setup(*Setup) (Ready, error)
	Turn(*Turn[S, M]) (Answer[M], error)
}

// An Ender is a Bot that wants to hear how each game ended.
type Ender[M any] interface {
	End(*End[M])
}

// Main serves bot on stdin and stdout, and exits with status 1 on an error.
func Main[S, M any](bot Bot[S, M]) {
	if err := Serve(os.Stdin, os.Stdout, bot); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

// Serve answers the judge's messages from in on out, until in ends.
func Serve[S, M any](in io.Reader, out io.Writer, bot Bot[S, M]) error {
	lines := bufio.NewScanner(in)
	lines.Buffer(make([]byte, 64<<10), math.MaxInt)
	for lines.Scan() {
		answer, err := handle(bot, lines.Bytes(), time.Now())
		if err != nil {
			return err
		}
		if answer == nil {
			continue
		}
		if _, err := out.Write(append(answer, '\n')); err != nil {
			return err
		}
	}
	return lines.Err()
}

func handle[S, M any](bot Bot[S, M], line []byte, received time.Time) ([]byte, error) {
	kind, err := typeOf(line)
	if err != nil {
		return nil, err
	}
	switch kind {
	case "setup":
		setup := Setup{Received: received}
		if err := json.Unmarshal(line, &setup); err != nil {
			return nil, fmt.Errorf("cannot read a setup: %w", err)
		}
		ready, err := bot.Setup(&setup)
		if err != nil {
			return nil, err
		}
		return json.Marshal(struct {
			Is bool `json:"ready"`
			Ready
		}{true, ready})
	case "turn":
		turn := Turn[S, M]{Received: received}
		if err := json.Unmarshal(line, &turn); err != nil {
			return nil, fmt.Errorf("cannot read a turn: %w", err)
		}
		answer, err := bot.Turn(&turn)
		if err != nil {
			return nil, err
		}
		return encodeAnswer(answer, turn.Turn)
	case "end":
		if ender, ok := bot.(Ender[M]); ok {
			var end End[M]
			if err := json.Unmarshal(line, &end); err != nil {
				return nil, fmt.Errorf("cannot read an end: %w", err)
			}
			ender.End(&end)
		}
	}
	return nil, nil
}

// typeOf returns a message's type, or "" for a blank line. The judge writes
// the type first, which saves decoding each message twice.
func typeOf(line []byte) (string, error) {
	if rest, ok := bytes.CutPrefix(line, []byte(`{"type":"`)); ok {
		kind, _, _ := bytes.Cut(rest, []byte(`"`))
		return string(kind), nil
	}
	if len(bytes.TrimSpace(line)) == 0 {
		return "", nil
	}
	var message struct {
		Type string `json:"type"`
	}
	if err := json.Unmarshal(line, &message); err != nil {
		return "", fmt.Errorf("the input is not a line of gavel's protocol: %w", err)
	}
	return message.Type, nil
}

func encodeAnswer[M any](answer Answer[M], turn int) ([]byte, error) {
	line, err := json.Marshal(&answer.Move)
	if err != nil {
		return nil, err
	}
	if len(line) <= len("{}") || line[0] != '{' {
		return nil, errors.New("the move does not encode as a JSON object with a key")
	}
	line = strconv.AppendInt(append(line[:len(line)-1], `,"turn":`...), int64(turn), 10)
	if answer.Note != "" {
		note, err := json.Marshal(answer.Note)
		if err != nil {
			return nil, err
		}
		line = append(append(line, `,"note":`...), note...)
	}
	if answer.Stats != nil && len(*answer.Stats) > 0 {
		stats, err := answer.Stats.encode()
		if err != nil {
			return nil, err
		}
		line = append(append(line, `,"stats":`...), stats...)
	}
	return append(line, '}'), nil
}
