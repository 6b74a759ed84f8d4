package link

import (
	"testing"
	"time"

	"github.com/gavel-judge/gavel/judge/replay"
)

func TestACourseFaultSpeaksOfTheMethodAndNeverQuotesThePlayer(t *testing.T) {
	for _, c := range []struct {
		reply Reply
		want  string
	}{
		{Reply{Fault: replay.Timeout, Detail: "no answer within 500 ms: flush stdout"}, "no answer within 500 ms: chooseVertex had not returned"},
		{Reply{Raw: []byte(`{"threw":"<b>my words</b>","at":"\u001b[2J"}`)}, "chooseVertex threw an exception; the stack trace is in the log"},
		{Reply{Raw: []byte(`{"vertex":1}`)}, ""},
	} {
		if got := explainCourse(c.reply, "chooseVertex", 500*time.Millisecond).Detail; got != c.want {
			t.Errorf("got %q, not %q", got, c.want)
		}
	}
}
