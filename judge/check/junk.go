package check

import (
	"fmt"
	"slices"
	"strings"

	json "github.com/goccy/go-json"

	"github.com/gavel-judge/gavel/internal/strictjson"
	"github.com/gavel-judge/gavel/judge/game"
	"github.com/gavel-judge/gavel/judge/referee"
)

// maxParts is how many values of a real move are spoiled, one at a time.
const maxParts = 4

// junkFor returns moves that a broken bot might have given in place of a real one.
func junkFor(given answer, dialect string) [][]byte {
	if dialect == referee.Text {
		return junkText(given)
	}
	junk := [][]byte{[]byte(`{}`), []byte(game.Pass), []byte(`{"junk":"é\n"}`)}
	if given.Fault != "" {
		return junk
	}
	values := []string{`null`, `true`, `-1`, `1000000`, `1e30`, `0.5`, `"junk"`, `[]`, `[[-1]]`, `{}`}
	found := parts(given.Move)
	for _, part := range found[:min(len(found), maxParts)] {
		// A part shares the move's memory, so their capacities tell where it starts.
		at := cap(given.Move) - cap(part)
		for _, value := range values {
			junk = append(junk, slices.Concat(given.Move[:at], []byte(value), given.Move[at+len(part):]))
		}
	}
	return junk
}

// parts returns the values in a move, the outer ones first. Of a list it takes only the first.
func parts(move strictjson.Value) []strictjson.Value {
	found := []strictjson.Value{move}
	for i := 0; i < len(found); i++ {
		for key, member := range found[i].Members() {
			if i > 0 || !slices.Contains([]string{"turn", "note", "stats"}, string(key)) {
				found = append(found, member)
			}
		}
		for _, element := range found[i].Elements() {
			found = append(found, element)
			break
		}
	}
	return found[1:]
}

// junkText returns junk that still satisfies the ask's "lines" or "until", because
// the judge would never pass on an incomplete answer.
func junkText(given answer) [][]byte {
	said, _ := strictjson.Value(given.Move).Get("text").Text()
	var junk [][]byte
	for _, word := range []string{"", "junk", "-1", "1000000", "99999999999999999999", "1 2 3 4 5 6 7 8 9", "é\t\""} {
		answers := []string{strings.Repeat(word+"\n", given.lines)}
		if given.until != "" {
			answers[0] = fmt.Sprintln(given.until, word)
		} else if at := strings.LastIndexByte(said, ' '); at > strings.LastIndexByte(strings.TrimSuffix(said, "\n"), '\n') {
			answers = append(answers, said[:at+1]+word+"\n")
		}
		for _, lines := range answers {
			move, _ := json.Marshal(map[string]string{"text": lines}) // A string always encodes.
			junk = append(junk, move)
		}
	}
	return junk
}
