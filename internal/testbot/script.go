package testbot

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/gavel-judge/gavel/examples"
	"github.com/gavel-judge/gavel/internal/strictjson"
	"github.com/gavel-judge/gavel/internal/testprogram"
)

// A puppet stands between the judge and a bundled bot.
type puppet struct {
	script []string
	in     *bufio.Reader
	unread []byte

	now    []string // the moments that the last message stands for
	turn   int64
	answer func([]byte) []byte // changes the next answer, if set
}

// Play runs a scripted bot on stdin and stdout.
func Play(script []string) error {
	time.AfterFunc(testprogram.Lifetime, func() { os.Exit(1) })
	as := []string{"greedy"}
	for _, word := range script {
		if spec, ok := strings.CutPrefix(word, "as="); ok {
			as = strings.Fields(spec)
		}
	}
	p := &puppet{script: script, in: bufio.NewReaderSize(os.Stdin, 64<<10)}
	if err := p.perform("", "start"); err != nil {
		return err
	}
	return errors.Join(examples.Serve(as[0], as[1:], p, p), p.perform("", "eof"))
}

// Read passes on the judge's messages, after the steps that they call for.
func (p *puppet) Read(into []byte) (int, error) {
	if len(p.unread) == 0 {
		line, err := p.in.ReadBytes('\n')
		if err != nil {
			return 0, io.EOF
		}
		message := strictjson.Value(line)
		kind, _ := message.Get("type").Text()
		p.now, p.unread = []string{kind}, line
		if kind == "turn" {
			p.turn, _ = message.Get("turn").Int()
			p.now = append(p.now, fmt.Sprint("turn", p.turn))
		} else if message.Get("resumed").IsTrue() {
			p.now = append(p.now, "resumed")
		}
		if err := p.perform("", p.now...); err != nil {
			return 0, err
		}
	}
	n := copy(into, p.unread)
	p.unread = p.unread[n:]
	return n, nil
}

// Write passes on one answer.
func (p *puppet) Write(answer []byte) (int, error) {
	line := answer
	if slices.Contains(p.script, "fresh") {
		line = bytes.Replace(line, []byte(`"reusable":true`), []byte(`"reusable":false`), 1)
	}
	if slices.Contains(p.script, "echo") && p.now[0] == "turn" {
		line = fmt.Appendf(nil, `{"turn":%d,%s`, p.turn, line[1:])
	}
	if p.answer != nil {
		line, p.answer = p.answer(line), nil
	}
	_, err := os.Stdout.Write(line)
	return len(answer), errors.Join(err, p.perform("after-", p.now...))
}

func (p *puppet) perform(prefix string, moments ...string) error {
	for _, word := range p.script {
		when, step, _ := strings.Cut(word, ":")
		if when, ok := strings.CutPrefix(when, prefix); ok && slices.Contains(moments, when) {
			action, arg, _ := strings.Cut(step, "=")
			if err := p.act(action, arg); err != nil {
				return err
			}
		}
	}
	return nil
}

func (p *puppet) act(action, arg string) error {
	switch action {
	case "say":
		p.answer = func([]byte) []byte { return []byte(arg + "\n") }
	case "raw":
		p.answer = func([]byte) []byte { return []byte(arg) }
	case "twice":
		p.answer = func(line []byte) []byte {
			_, _ = os.Stdout.Write(line)
			time.Sleep(20 * time.Millisecond)
			return line
		}
	default:
		return testprogram.Act(action, arg)
	}
	return nil
}
