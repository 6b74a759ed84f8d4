package link

import (
	"bytes"
	"errors"
	"regexp"
	"sync"

	"github.com/gavel-judge/gavel/internal/strictjson"
	"github.com/gavel-judge/gavel/judge/internal/process"
)

// pythonLiteral is compiled on first use, to keep it out of every bot's start.
var pythonLiteral = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^\{\s*'|:\s*(True|False|None)\s*[,}]`)
})

const speaks2017 = "it speaks the 2017 protocol: put icfp: before its path"

// isHandshake reports whether a line starts as a 2017 entry's output does.
func isHandshake(line []byte) bool {
	rest := bytes.TrimLeft(line, "0123456789")
	object, framed := bytes.CutPrefix(rest, []byte(":{"))
	return framed && len(rest) < len(line) && bytes.HasPrefix(bytes.TrimSpace(object), []byte(`"me"`))
}

// whyCrashed explains the end of a bot's stdout.
func whyCrashed(s *scanner, proc *process.Process) string {
	s.stop()
	detail := "it " + proc.Ending(s) + " without answering"
	if s.framed {
		detail += ": " + speaks2017
	}
	return detail
}

// whyLate explains a timeout, from what the bot wrote and what it is doing.
func whyLate(s *scanner, proc *process.Process) string {
	switch {
	case s.framed || isHandshake(s.partial):
		return speaks2017
	case proc.Unread() > 0:
		return "it had not read all of the request from stdin"
	case s.opensAnswer():
		return "it began an answer but did not end the line: write a newline after each answer, then flush"
	case s.stale:
		return `its answer echoed another "turn", and was skipped`
	case s.buried:
		return "it printed text before the answer on the same line: an answer's line must start with {"
	case !proc.WaitsForInput():
		return "either it was still busy or asleep, or it had printed its answer without flushing stdout"
	case s.onStderr:
		return "it is waiting for input, and what looks like its answer went to stderr: print it to stdout, and flush"
	case s.chatter:
		return "it is waiting for input, and no line that it printed starts with {: answer with a JSON object, and flush stdout"
	}
	return "it is waiting for input, but its answer never arrived: answer each line before reading the next, and flush stdout after each answer"
}

// whyNotJSON explains an answer that does not parse.
func whyNotJSON(line []byte, err error) string {
	var syntax *strictjson.SyntaxError
	switch {
	case !errors.As(err, &syntax):
		return err.Error()
	case pythonLiteral().Match(line):
		return "the answer is a Python dict, not JSON: print json.dumps(answer)"
	case syntax.Cut && bytes.ContainsAny(line[len(line)-1:], "{[,"):
		return "the answer goes on past its line, as pretty-printed JSON does: write it on one line, without indentation"
	case bytes.Contains(line, []byte("}{")):
		return "there are two objects on one line: write a newline after each answer"
	}
	return "the answer is not JSON: " + err.Error()
}
