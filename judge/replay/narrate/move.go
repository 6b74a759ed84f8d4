package narrate

import (
	"encoding/json"
	"strings"
	"unicode"

	"github.com/gavel-judge/gavel/internal/strictjson"
	"github.com/gavel-judge/gavel/internal/text"
)

// Move writes a move, or what a bot declared, with little of JSON's punctuation:
// "vertex 17", "claim 3-4", "dice 2; face 5", "orders (unit 1, go N), (unit 2, go S)".
// A text bot's move is its text. The move may be any JSON value.
func Move(move []byte) string {
	v := strictjson.Value(move)
	parts := members(v)
	if said, ok := v.Get("text").Text(); ok && len(parts) == 1 {
		return text.Line(strings.TrimSuffix(said, "\n"))
	}
	if len(parts) == 0 {
		return text.Line(phrase(v))
	}
	return text.Line(strings.Join(parts, "; "))
}

func members(object strictjson.Value) (parts []string) {
	for key, value := range object.Members() {
		if value.IsTrue() {
			parts = append(parts, string(key))
		} else {
			parts = append(parts, string(key)+" "+phrase(value))
		}
	}
	return parts
}

// phrase writes a value that stands alone, where a list needs no brackets.
func phrase(v strictjson.Value) string {
	if parts := elements(v); len(parts) > 0 {
		return strings.Join(parts, ", ")
	}
	return item(v)
}

func elements(list strictjson.Value) (parts []string) {
	for _, element := range list.Elements() {
		parts = append(parts, item(element))
	}
	return parts
}

// item writes a value that stands among others.
func item(v strictjson.Value) string {
	if nodes := pathIn(v); nodes != nil {
		return strings.Join(nodes, "-")
	}
	if v.IsList() {
		return "[" + strings.Join(elements(v), ", ") + "]"
	}
	var parts []string
	for key, value := range v.Members() {
		parts = append(parts, string(key)+" "+item(value))
	}
	if parts != nil {
		return "(" + strings.Join(parts, ", ") + ")"
	}
	if word, ok := v.Text(); ok && isWord(word) {
		return word
	}
	return string(v)
}

// pathIn returns the nodes of an edge or a route, or nil if v is neither.
func pathIn(v strictjson.Value) []string {
	count := 0
	for range v.Members() {
		count++
	}
	if source, target := v.Get("source"), v.Get("target"); count == 2 && source != nil && target != nil {
		return []string{item(source), item(target)}
	}
	if count == 1 {
		return elements(v.Get("route"))
	}
	return nil
}

// isWord reports whether a string can be told from other values without its quotes.
func isWord(s string) bool {
	return s != "" && !json.Valid([]byte(s)) && !strings.ContainsFunc(s, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_'
	})
}
