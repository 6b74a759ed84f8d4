package narrate

import "testing"

func TestAnyMoveIsPutIntoWords(t *testing.T) {
	for move, want := range map[string]string{
		`{"vertex":17}`:                     "vertex 17",
		`{"pass":true}`:                     "pass",
		`{"claim":{"source":3,"target":4}}`: "claim 3-4",
		`{"splurge":{"route":[0,1,2]}}`:     "splurge 0-1-2",
		`{"futures":[{"source":1,"target":6},{"source":5,"target":2}]}`: "futures 1-6, 5-2",
		`{"dice":2,"face":5}`:                                  "dice 2; face 5",
		`{"to":[-3,4],"fast":false}`:                           "to -3, 4; fast false",
		`{"cups":[[1,2],[]]}`:                                  "cups [1, 2], []",
		`{"orders":[{"unit":1,"go":"N"},{"unit":2,"go":"7"}]}`: `orders (unit 1, go N), (unit 2, go "7")`,
		`{"say":"a; b"}`:                                       `say "a; b"`,
		`{"text":"UP\u001b[2J\nLEFT\n"}`:                       `UP\x1b[2J\nLEFT`,
		`"e2e4"`:                                               "e2e4",
		`[1,null]`:                                             "1, null",
		`{}`:                                                   "{}",
	} {
		if got := Move([]byte(move)); got != want {
			t.Errorf("%s is told as %q, not %q", move, got, want)
		}
	}
}
