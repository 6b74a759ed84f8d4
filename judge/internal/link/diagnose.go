package link

import (
	"bytes"
	"errors"
	"regexp"
	"sync"

	"github.com/gavel-judge/gavel/internal/strictjson"
	"github.com/gavel-judge/gavel/judge/internal/cause"
	"github.com/gavel-judge/gavel/judge/internal/process"
)

// pythonLiteral is compiled on first use, to keep it out of every bot's start.
var pythonLiteral = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^\{\s*'|:\s*(True|False|None)\s*[,}]`)
})

// An explanation is a fault's cause, and the words for it.
type explanation struct {
	cause cause.Cause
	words string
}

var (
	speaks2017 = explanation{cause.Speaks2017, "it speaks the 2017 protocol: put icfp: before its path"}
	notReading = explanation{cause.Slow, "it had not read all of the request from stdin"}
	stillBusy  = explanation{cause.Slow, "either it was still busy or asleep, or it had printed its answer without flushing stdout"}
	wroteLate  = explanation{cause.Slow, "it wrote only after that, while the judge was held up"}
)

// isHandshake reports whether a line starts as a 2017 entry's output does.
func isHandshake(line []byte) bool {
	rest := bytes.TrimLeft(line, "0123456789")
	object, framed := bytes.CutPrefix(rest, []byte(":{"))
	return framed && len(rest) < len(line) && bytes.HasPrefix(bytes.TrimSpace(object), []byte(`"me"`))
}

// whyCrashed explains the end of a bot's stdout.
func whyCrashed(s *scanner, proc *process.Process) explanation {
	s.stop()
	detail := "it " + proc.Ending(s) + " without answering"
	if s.framed {
		return explanation{speaks2017.cause, detail + ": " + speaks2017.words}
	}
	return explanation{words: detail}
}

// whyLate explains a timeout, from what the bot wrote and what it is doing.
func whyLate(s *scanner, proc *process.Process) explanation {
	switch {
	case s.framed || isHandshake(s.partial):
		return speaks2017
	case proc.WroteLate():
		return wroteLate
	case proc.Unread() > 0:
		return notReading
	case s.opensAnswer():
		return explanation{words: "it began an answer but did not end the line: write a newline after each answer, then flush"}
	case s.stale:
		return explanation{words: `its answer echoed another "turn", and was skipped`}
	case s.buried:
		return explanation{words: "it printed text before the answer on the same line: an answer's line must start with {"}
	case !proc.WaitsForInput():
		return stillBusy
	case s.onStderr:
		return explanation{words: "it is waiting for input, and what looks like its answer went to stderr: print it to stdout, and flush"}
	case s.chatter:
		return explanation{words: "it is waiting for input, and no line that it printed starts with {: answer with a JSON object, and flush stdout"}
	}
	return explanation{words: "it is waiting for input, but its answer never arrived: answer each line before reading the next, and flush stdout after each answer"}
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
