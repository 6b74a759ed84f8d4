package strictjson

import (
	"bytes"
	"encoding/json"
	"iter"
	"math"
	"strconv"
)

// A Value is the text of one JSON value, without surrounding space. A nil
// Value is one that is missing. On text that Parse has not accepted, the
// methods give meaningless results but always end and never panic.
type Value []byte

// maxWhole is the largest whole number that every JSON reader holds exactly.
const maxWhole = 1 << 53

func (v Value) starts(c byte) bool { return len(v) > 0 && v[0] == c }

// IsObject reports whether v is an object.
func (v Value) IsObject() bool { return v.starts('{') }

// IsList reports whether v is an array.
func (v Value) IsList() bool { return v.starts('[') }

// IsNull reports whether v is null.
func (v Value) IsNull() bool { return v.starts('n') }

// IsTrue reports whether v is true.
func (v Value) IsTrue() bool { return v.starts('t') }

// Members yields an object's keys, unescaped, and their values, in order.
func (v Value) Members() iter.Seq2[[]byte, Value] {
	return func(yield func([]byte, Value) bool) {
		if !v.IsObject() {
			return
		}
		for i := skipFiller(v, 1); i < len(v) && v[i] == '"'; {
			keyEnd := endOfString(v, i)
			start := skipFiller(v, keyEnd)
			end := endOfValue(v, start)
			if !yield(unquote(v[i:keyEnd]), v[start:end]) {
				return
			}
			i = skipFiller(v, end)
		}
	}
}

// Elements yields an array's values, with their positions from 0.
func (v Value) Elements() iter.Seq2[int, Value] {
	return func(yield func(int, Value) bool) {
		if !v.IsList() {
			return
		}
		for n, i := 0, skipFiller(v, 1); i < len(v) && v[i] != ']'; n++ {
			end := endOfValue(v, i)
			if end == i || !yield(n, v[i:end]) {
				return
			}
			i = skipFiller(v, end)
		}
	}
}

// Get returns an object's first member of that name, or nil.
func (v Value) Get(name string) Value {
	for key, member := range v.Members() {
		if string(key) == name {
			return member
		}
	}
	return nil
}

// Int returns v as a whole number. 17, 17.0 and 1.7e1 are all 17.
func (v Value) Int() (int64, bool) {
	if n, err := strconv.ParseInt(string(v), 10, 64); err == nil {
		return n, true
	}
	f, ok := v.Float()
	if !ok || f != math.Trunc(f) || math.Abs(f) > maxWhole {
		return 0, false
	}
	return int64(f), true
}

// Float returns v as a finite number.
func (v Value) Float() (float64, bool) {
	if len(v) == 0 || v[0] != '-' && (v[0] < '0' || v[0] > '9') {
		return 0, false
	}
	f, err := strconv.ParseFloat(string(v), 64)
	return f, err == nil
}

// Text returns v as a string.
func (v Value) Text() (string, bool) {
	if !v.starts('"') {
		return "", false
	}
	return string(unquote(v)), true
}

// Kind names what v is, for a message, without repeating its content.
func (v Value) Kind() string {
	if len(v) == 0 {
		return "missing"
	}
	switch v[0] {
	case '{':
		return "an object"
	case '[':
		return "a list"
	case '"':
		return "a string"
	case 'n':
		return "null"
	case 't':
		return "true"
	case 'f':
		return "false"
	}
	if _, ok := v.Int(); ok {
		return "a whole number"
	}
	if f, ok := v.Float(); ok && f != math.Trunc(f) {
		return "a fraction"
	}
	return "a number out of range"
}

func unquote(quoted []byte) []byte {
	if len(quoted) < 2 {
		return nil
	}
	if bytes.IndexByte(quoted, '\\') < 0 {
		return quoted[1 : len(quoted)-1]
	}
	var s string
	if json.Unmarshal(quoted, &s) != nil {
		return nil
	}
	return []byte(s)
}

func isFiller(c byte) bool { return c <= ' ' || c == ',' || c == ':' }

func skipFiller(data []byte, i int) int {
	for i < len(data) && isFiller(data[i]) {
		i++
	}
	return i
}

// endOfString returns the position after the string that opens at i.
func endOfString(data []byte, i int) int {
	for i++; i < len(data); i++ {
		switch data[i] {
		case '\\':
			i++
		case '"':
			return i + 1
		}
	}
	return len(data)
}

// endOfValue returns the position after the value that starts at i.
func endOfValue(data []byte, i int) int {
	if i >= len(data) {
		return len(data)
	}
	switch data[i] {
	case '"':
		return endOfString(data, i)
	case '{', '[':
		for depth := 0; i < len(data); i++ {
			switch data[i] {
			case '"':
				i = endOfString(data, i) - 1
			case '{', '[':
				depth++
			case '}', ']':
				if depth--; depth == 0 {
					return i + 1
				}
			}
		}
		return len(data)
	}
	for i < len(data) && !isFiller(data[i]) && data[i] != '}' && data[i] != ']' {
		i++
	}
	return i
}
