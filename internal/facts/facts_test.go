package facts

import (
	"fmt"
	"testing"

	"github.com/gavel-judge/gavel/internal/strictjson"
)

func TestFacts(t *testing.T) {
	for in, want := range map[string]string{
		`{"sites":[1,2,3],"size":{"w":7,"deep":{"a":true,"deeper":{"b":1}}},"name":"cove","none":null}`: `map[m.name:"cove" m.sites:3 m.size.deep.a:true m.size.w:7]`,
		`"7 6\n1 2\n"`: "map[m.lines:2]",
		`[[1],[2]]`:    "map[m.length:2]",
		`17`:           "map[m.value:17]",
		`null`:         "map[]",
	} {
		s := Set{}
		if s.Add("m", strictjson.Value(in)); fmt.Sprintf("%s", s) != want {
			t.Errorf("%s gives %s, not %s", in, s, want)
		}
	}
}
