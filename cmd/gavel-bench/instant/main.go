// Instant is a bot that costs as little as a Go bot can, so that what is
// measured is the judge. On turn n it takes the nth vertex or river, which is
// always free when it plays itself.
//
// "instant MICROSECONDS" computes for that long before each answer, and logs
// when it woke and whenever it was kept off its core.
package main

import (
	"bufio"
	"bytes"
	"math"
	"os"
	"strconv"
	"time"
)

func main() {
	var think time.Duration
	if len(os.Args) > 1 {
		micros, _ := strconv.Atoi(os.Args[1])
		think = time.Duration(micros) * time.Microsecond
	}
	lines := bufio.NewScanner(os.Stdin)
	lines.Buffer(make([]byte, 64<<10), math.MaxInt)
	var rivers [][]byte
	var answer []byte
	for lines.Scan() {
		line := lines.Bytes()
		if rest, isTurn := bytes.CutPrefix(line, []byte(`{"type":"turn","turn":`)); isTurn {
			digits := rest[:bytes.IndexByte(rest, ',')]
			if turn, _ := strconv.Atoi(string(digits)); rivers == nil {
				answer = append(append(answer[:0], `{"vertex":`...), digits...)
			} else {
				answer = append(append(answer[:0], `{"claim":`...), rivers[turn%len(rivers)]...)
			}
			compute(think)
			_, _ = os.Stdout.Write(append(answer, "}\n"...))
		} else if bytes.HasPrefix(line, []byte(`{"type":"setup"`)) {
			rivers = riversIn(line)
			_, _ = os.Stdout.WriteString("{\"ready\":true,\"reusable\":true}\n")
		}
	}
}

func riversIn(setup []byte) (rivers [][]byte) {
	if !bytes.Contains(setup[:min(len(setup), 64)], []byte("punter")) {
		return nil
	}
	_, list, _ := bytes.Cut(setup, []byte(`"rivers":[`))
	list, _, _ = bytes.Cut(bytes.Clone(list), []byte("]"))
	for river := range bytes.SplitAfterSeq(list, []byte("}")) {
		if len(river) > 0 {
			rivers = append(rivers, bytes.TrimPrefix(river, []byte(",")))
		}
	}
	return rivers
}

func compute(think time.Duration) {
	if think == 0 {
		return
	}
	start := time.Now()
	log := func(what string, n int64) { _, _ = os.Stderr.WriteString(what + " " + strconv.FormatInt(n, 10) + "\n") }
	log("woke", start.UnixMicro())
	for last := start; last.Sub(start) < think; {
		now := time.Now()
		if gap := now.Sub(last); gap > time.Millisecond {
			log("stalled", gap.Microseconds())
		}
		last = now
	}
	log("answered", time.Now().UnixMicro())
}
