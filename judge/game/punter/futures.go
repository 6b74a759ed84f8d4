package punter

import (
	"fmt"

	"github.com/gavel-judge/gavel/internal/strictjson"
	"github.com/gavel-judge/gavel/internal/text"
	"github.com/gavel-judge/gavel/judge/game"
)

// maxDropped is how many dropped futures are explained one by one.
const maxDropped = 20

func (s *state) Declare(seat int, ready []byte) game.Declaration {
	list := strictjson.Value(ready).Get("futures")
	if list == nil || list.IsNull() {
		return game.Declaration{}
	}
	if !list.IsList() {
		return game.Declaration{Dropped: []string{fmt.Sprintf(`"futures" is dropped: it must be a list, and is %s`, list.Kind())}}
	}
	var declared game.Declaration
	futures, dropped := map[int32]int32{}, 0
	for i, v := range list.Elements() {
		if !s.rules.Futures {
			return game.Declaration{Dropped: []string{`"futures" is dropped: futures are off in this game`}}
		}
		if mine, target, err := s.readFuture(v); err == nil {
			futures[mine] = target
		} else if dropped++; dropped <= maxDropped {
			declared.Dropped = append(declared.Dropped, fmt.Sprintf("future %d is dropped: %v", i+1, err))
		}
	}
	if dropped > maxDropped {
		declared.Dropped = append(declared.Dropped, text.Number(dropped)+" futures are dropped in all")
	}
	declared.Bound = s.bind(&s.seats[seat], futures)
	return declared
}

func (s *state) readFuture(v strictjson.Value) (mine, target int32, err error) {
	ends, err := readEnds(v)
	if err != nil {
		return 0, 0, fmt.Errorf("it %w", err)
	}
	source, target, err := s.findSites(ends)
	if err != nil {
		return 0, 0, err
	}
	mine, ok := s.m.Mine(source)
	if !ok {
		return 0, 0, fmt.Errorf("its source, site %d, is not a mine", ends.Source)
	}
	if _, ok := s.m.Mine(target); ok {
		return 0, 0, fmt.Errorf("its target, site %d, is a mine", ends.Target)
	}
	return mine, target, nil
}

// bind charges a seat for its futures as if they had all failed, and returns
// them as a Declaration's Bound.
func (s *state) bind(own *seat, futures map[int32]int32) []byte {
	if len(futures) == 0 {
		return nil
	}
	own.futures = futures
	bound := []byte(`{"futures":[`)
	for mine, site := range s.m.Mines {
		if target, ok := futures[int32(mine)]; ok {
			d := int64(s.m.Distances(int32(mine))[target])
			own.score -= d * d * d
			bound = append(appendEnds(bound, Ends{s.m.Sites[site], s.m.Sites[target]}), ',')
		}
	}
	return append(bound[:len(bound)-1], "]}"...)
}
