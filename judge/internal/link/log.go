package link

import (
	"fmt"
	"io"
	"strings"
	"sync"

	"github.com/gavel-judge/gavel/judge/replay"
)

// The limits on the log that is kept.
const (
	maxTurnLog = 16 << 10
	maxGameLog = 1 << 20
)

// A Log keeps the head and the tail of what a bot logs in each turn, in
// bounded memory. Its zero value is ready for one bot's game. It is safe for
// concurrent use, since a pondering bot logs while the judge goes on.
type Log struct {
	// Live, if set, gets everything as it is written.
	Live io.Writer

	mu         sync.Mutex
	head, tail []byte
	written    int // since the last Take
	kept       int // in the whole game
}

// Add appends to the log.
func (l *Log) Add(p []byte) {
	const half = maxTurnLog / 2
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.Live != nil {
		_, _ = l.Live.Write(p)
	}
	l.written += len(p)
	n := min(len(p), half-len(l.head))
	l.head, p = append(l.head, p[:n]...), p[n:]
	p = p[max(0, len(p)-half):]
	// Letting the tail grow to twice its size makes trimming it rare.
	if len(l.tail)+len(p) > 2*half {
		l.tail = append(l.tail[:0], l.tail[len(l.tail)-half:]...)
	}
	l.tail = append(l.tail, p...)
}

// Remark appends a line of the judge's own.
func (l *Log) Remark(remark string) { l.Add([]byte(replay.RemarkPrefix + remark + "]\n")) }

// Clear forgets what was logged since the last Take.
func (l *Log) Clear() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.head, l.tail, l.written = l.head[:0], l.tail[:0], 0
}

// mentions reports whether what was logged since the last Take holds text.
func (l *Log) mentions(text string) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return strings.Contains(string(l.head)+string(l.tail), text)
}

// Take returns what was logged since the last Take, with any cut marked.
func (l *Log) Take() string {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.written == 0 {
		return ""
	}
	all, written := append(l.head, l.tail...), l.written
	l.head, l.tail, l.written = all[:0], l.tail[:0], 0
	if l.kept > maxGameLog {
		return ""
	}
	room := min(maxTurnLog, maxGameLog-l.kept)
	if written <= room {
		l.kept += written
		return strings.ToValidUTF8(string(all), "\uFFFD")
	}
	limit := "the limit is 16 KiB a turn"
	if l.kept += room; room < maxTurnLog {
		limit = "the limit is 1 MiB a game, and no more is kept"
		l.kept++
	}
	cut := fmt.Sprintf("%s\n%s%d bytes cut: %s]\n%s", all[:room/2], replay.RemarkPrefix, written-room, limit, all[len(all)-(room-room/2):])
	return strings.ToValidUTF8(cut, "\uFFFD")
}
