//go:build ignore

// The baselines of Gold Rush. The argument names one: random or prospector.
package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"log"
	"math/rand/v2"
	"os"
)

type cell [2]int

type state struct {
	Miners []cell
	Piles  []struct {
		At   cell
		Gold float64
	}
}

func distance(a, b cell) int { return max(a[0]-b[0], b[0]-a[0]) + max(a[1]-b[1], b[1]-a[1]) }

// anyPile picks a new goal at each step, and so mostly dithers.
func anyPile(s state, _ int, chance *rand.Rand) cell { return s.Piles[chance.IntN(len(s.Piles))].At }

// bestPile picks the most gold for each step walked, and discounts what a rival is nearer to.
func bestPile(s state, seat int, _ *rand.Rand) (goal cell) {
	best := 0.0
	for _, p := range s.Piles {
		steps := distance(s.Miners[seat], p.At)
		worth := p.Gold / float64(steps)
		for _, rival := range s.Miners {
			if distance(rival, p.At) < steps {
				worth /= 4
			}
		}
		if worth > best {
			goal, best = p.At, worth
		}
	}
	return goal
}

func towards(from, to cell, chance *rand.Rand) string {
	var ways []string
	for axis, names := range [][2]string{{"west", "east"}, {"north", "south"}} {
		if to[axis] < from[axis] {
			ways = append(ways, names[0])
		} else if to[axis] > from[axis] {
			ways = append(ways, names[1])
		}
	}
	return ways[chance.IntN(len(ways))]
}

func main() {
	pick := map[string]func(state, int, *rand.Rand) cell{"random": anyPile, "prospector": bestPile}[os.Args[len(os.Args)-1]]
	if pick == nil {
		log.Fatal("name a baseline: random or prospector")
	}
	var seat int
	var chance *rand.Rand
	for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
		var m struct {
			Type  string
			Seat  int
			Seed  uint64
			State state
		}
		if err := json.Unmarshal(lines.Bytes(), &m); err != nil {
			log.Fatal(err)
		}
		switch m.Type {
		case "setup":
			seat, chance = m.Seat, rand.New(rand.NewPCG(m.Seed, 0))
			fmt.Println(`{"ready":true,"reusable":true}`)
		case "turn":
			fmt.Printf("{\"go\":%q}\n", towards(m.State.Miners[seat], pick(m.State, seat, chance), chance))
		}
	}
}
