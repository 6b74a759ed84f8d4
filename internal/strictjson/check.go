// Package strictjson reads JSON that strangers wrote. Unlike decoding into a
// struct, it keeps keys case-sensitive, never reads null as a zero, and takes
// 17.0 for 17. It walks the text in place and does not allocate.
package strictjson

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
)

// MaxDepth is how deeply answers, maps and replays may nest.
const MaxDepth = 64

// A SyntaxError says where a text stops being JSON.
type SyntaxError struct {
	Line, Column int
	// Cut is set when the text ends in the middle of a value.
	Cut    bool
	reason string
}

func (e *SyntaxError) Error() string {
	if e.Cut {
		return "the JSON is cut off before its end"
	}
	if e.Line > 1 {
		return fmt.Sprintf("not valid JSON at line %d, column %d: %s", e.Line, e.Column, e.reason)
	}
	return fmt.Sprintf("not valid JSON at column %d: %s", e.Column, e.reason)
}

// Parse checks that data is one JSON value, nested at most MaxDepth deep.
func Parse(data []byte) (Value, error) { return ParseDepth(data, MaxDepth) }

// ParseDepth is Parse with another limit on nesting, of at most 10,000.
func ParseDepth(data []byte, limit int) (Value, error) {
	if nestsPast(data, limit) {
		return nil, fmt.Errorf("the JSON nests deeper than the limit of %d levels", limit)
	}
	// The standard library validates here because go-json accepts some text
	// that is not JSON, and its Valid builds the whole value in memory.
	if !json.Valid(data) {
		return nil, locate(data)
	}
	return Value(bytes.TrimSpace(data)), nil
}

func nestsPast(data []byte, limit int) bool {
	if len(data) <= limit {
		return false
	}
	depth := 0
	for i := 0; i < len(data); i++ {
		switch data[i] {
		case '"':
			i = endOfString(data, i) - 1
		case '{', '[':
			if depth++; depth > limit {
				return true
			}
		case '}', ']':
			depth--
		}
	}
	return false
}

func locate(data []byte) error {
	// A final newline turns every cut-off value into one error at the very end.
	data = append(bytes.Clone(bytes.TrimRight(data, " \t\r\n")), '\n')
	err := json.Unmarshal(data, new(json.RawMessage))
	var syntax *json.SyntaxError
	if !errors.As(err, &syntax) {
		return fmt.Errorf("not valid JSON: %w", err)
	}
	before := data[:max(0, min(int(syntax.Offset), len(data))-1)]
	return &SyntaxError{
		Line:   bytes.Count(before, []byte("\n")) + 1,
		Column: len(before) - bytes.LastIndexByte(before, '\n'),
		Cut:    int(syntax.Offset) >= len(data),
		reason: syntax.Error(),
	}
}
