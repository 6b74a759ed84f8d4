package strictjson

import (
	"bytes"
	"encoding/json"
	"errors"
	"reflect"
	"strings"
	"testing"
	"unicode/utf8"
)

func TestErrorsSayWhere(t *testing.T) {
	for input, want := range map[string]string{
		`{"a":1,}`:              "at column 8",
		"{\n\"a\":\n  tru}":     "at line 3, column 6",
		`{"a":[1,2`:             "cut off",
		`{"\u`:                  "cut off",
		`{} {}`:                 "at column 4",
		strings.Repeat("[", 65): "limit of 64",
	} {
		if _, err := Parse([]byte(input)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", input, err, want)
		}
	}
	if _, err := Parse([]byte(strings.Repeat("[", 64) + `"[["` + strings.Repeat("]", 64))); err != nil {
		t.Errorf("at the limit: %v", err)
	}
}

func TestEveryPrefixOfAnObjectIsCut(t *testing.T) {
	const whole = `{"a":[1.5e3,-2,true,null],"b\u00e9\n":{"c":"é"}}`
	for end := 1; end < len(whole); end++ {
		var syntax *SyntaxError
		if _, err := Parse([]byte(whole[:end])); !errors.As(err, &syntax) || !syntax.Cut {
			t.Errorf("%s: %v", whole[:end], err)
		}
	}
}

func TestInt(t *testing.T) {
	for input, want := range map[string]int64{"17": 17, "17.0": 17, "1.7e1": 17, "-0": 0, "9223372036854775807": 1<<63 - 1} {
		if got, ok := Value(input).Int(); !ok || got != want {
			t.Errorf("%s: got %d, %v", input, got, ok)
		}
	}
	for _, input := range []string{"", "17.5", `"17"`, "null", "true", "1e300", "9223372036854775808", "-", "[1]"} {
		if got, ok := Value(input).Int(); ok {
			t.Errorf("%s: got %d", input, got)
		}
	}
}

// rebuild reads v with this package's methods alone.
func rebuild(v Value) any {
	switch {
	case v.IsObject():
		object := map[string]any{}
		for key, member := range v.Members() {
			object[string(key)] = rebuild(member)
		}
		return object
	case v.IsList():
		list := []any{}
		for _, element := range v.Elements() {
			list = append(list, rebuild(element))
		}
		return list
	case v.IsNull():
		return nil
	}
	if s, ok := v.Text(); ok {
		return s
	}
	if f, ok := v.Float(); ok {
		return f
	}
	return v.IsTrue()
}

func FuzzAgreesWithTheStandardLibrary(f *testing.F) {
	for _, seed := range []string{`{"a":[1,2.5,{"b":null}],"c\"":"\\"}`, ` [ true , false ] `, `{"\u`, `{"\29\`, `-0.1e+2`, `{"a":01}`, "\u00a0{}"} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		v, err := Parse(data)
		if err != nil {
			if json.Valid(data) && bytes.Count(data, []byte("["))+bytes.Count(data, []byte("{")) <= MaxDepth {
				t.Fatalf("valid JSON is refused: %v", err)
			}
			rebuild(data[:min(len(data), 200)]) // It must not panic.
			return
		}
		if !json.Valid(data) {
			t.Fatal("text that is not JSON is accepted")
		}
		var want any
		if json.Unmarshal(data, &want) == nil && utf8.Valid(data) && !reflect.DeepEqual(rebuild(v), want) {
			t.Fatalf("got %#v, want %#v", rebuild(v), want)
		}
	})
}
