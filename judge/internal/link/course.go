package link

import (
	"context"
	"strings"
	"time"

	"github.com/gavel-judge/gavel/internal/strictjson"
	"github.com/gavel-judge/gavel/judge/internal/cause"
	"github.com/gavel-judge/gavel/judge/replay"
)

// course is the Link to a course class. The class's host speaks the line
// protocol, and has answers of its own for what only a Java method can do.
type course struct {
	Link
	turnLimit time.Duration
}

// NewCourse returns a Link to a compiled course class.
func NewCourse(program Program) Link { return &course{Link: NewLines(program)} }

func (c *course) Setup(ctx context.Context, setup *Setup) (Reply, error) {
	c.turnLimit = setup.TurnLimit
	reply, err := c.Link.Setup(ctx, setup)
	return explainCourse(reply, "the constructor", setup.Limit), err
}

func (c *course) Turn(ctx context.Context, turn *Turn) (Reply, error) {
	reply, err := c.Link.Turn(ctx, turn)
	return explainCourse(reply, "chooseVertex", c.turnLimit+turn.Bank), err
}

// explainCourse words a reply in terms of the method that the student wrote.
func explainCourse(reply Reply, method string, limit time.Duration) Reply {
	answer := strictjson.Value(reply.Raw)
	returned, _ := answer.Get("returned").Text()
	switch {
	case answer.Get("threw") != nil:
		what := javaName(answer.Get("threw"), "an exception")
		if at := javaName(answer.Get("at"), ""); at != "" {
			what += " at " + at
		}
		if strings.HasPrefix(what, "java.lang.NoSuchMethodError") {
			what += " (it was compiled against another framework: give its .java file)"
		}
		reply = reply.fail(replay.Crash, "%s threw %s; the stack trace is in the log", method, what)
	case returned == "null":
		reply = reply.fail(replay.Illegal, "%s returned null: return a free vertex of the graph", method)
	case returned == "foreign":
		reply = reply.fail(replay.Illegal, "%s returned a Vertex that is not in the graph, such as a new Vertex(): return one of graph.getVertices()", method)
	case reply.Fault == replay.Timeout:
		// The advice about flushing is for those who write to stdout themselves.
		reply = reply.late("answer", limit, explanation{cause.Slow, method + " had not returned"})
	default:
		return reply
	}
	reply.Raw = nil
	return reply
}

// javaName returns a class's name or a place in a file. The player shares the
// host's process, so anything else is its own text, which no detail may hold.
func javaName(value strictjson.Value, otherwise string) string {
	name, _ := value.Text()
	odd := func(r rune) bool {
		return (r < 'a' || r > 'z') && (r < 'A' || r > 'Z') && (r < '0' || r > '9') && !strings.ContainsRune("_.$:", r)
	}
	if name == "" || len(name) > 100 || strings.ContainsFunc(name, odd) {
		return otherwise
	}
	return name
}
