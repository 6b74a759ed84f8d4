// Package facts finds the plain values in a map or a set of rules, whatever the
// game, so that results can be sliced by them.
package facts

import (
	"strconv"
	"strings"

	"github.com/gavel-judge/gavel/internal/strictjson"
)

// The limits on the facts about one value.
const (
	most         = 64
	mostDepth    = 3
	maxTextBytes = 64
)

// A Set holds a JSON number, string or boolean for each name.
type Set map[string]strictjson.Value

// Add adds the facts about v under a name. If v is an object, each member goes
// under "name.member", and a member that is a list counts as its length. If v is a
// list or a text, its one fact is "name.length" or "name.lines". The set shares v's memory.
func (s Set) Add(name string, v strictjson.Value) {
	whole, isText := v.Text()
	switch {
	case isText:
		s[name+".lines"] = count(strings.Count(strings.TrimRight(whole, "\r\n"), "\n") + 1)
	case v.IsList():
		s[name+".length"] = length(v)
	case v.IsObject():
		s.addMembers(name, v, 1, len(s)+most)
	case v != nil && !v.IsNull():
		s[name+".value"] = v
	}
}

func (s Set) addMembers(prefix string, object strictjson.Value, depth, limit int) {
	for key, v := range object.Members() {
		switch name := prefix + "." + strings.ToValidUTF8(string(key), "\uFFFD"); {
		case len(s) >= limit:
			return
		case len(key) > maxTextBytes || v.IsNull():
		case v.IsList():
			s[name] = length(v)
		case v.IsObject() && depth < mostDepth:
			s.addMembers(name, v, depth+1, limit)
		case !v.IsObject() && len(v) <= maxTextBytes:
			s[name] = v
		}
	}
}

// AddNumbers adds each number under "prefix.name".
func (s Set) AddNumbers(prefix string, numbers map[string]float64) {
	for name, number := range numbers {
		s[prefix+"."+name] = strconv.AppendFloat(nil, number, 'g', -1, 64)
	}
}

func length(list strictjson.Value) strictjson.Value {
	n := 0
	for range list.Elements() {
		n++
	}
	return count(n)
}

func count(n int) strictjson.Value { return strconv.AppendInt(nil, int64(n), 10) }
