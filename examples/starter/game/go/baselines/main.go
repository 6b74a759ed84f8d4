//go:build ignore

// The game's own bots. The argument names one: random or greedy.
package main

import (
	"encoding/json"
	"fmt"
	"log"
	"math/rand/v2"
	"os"
)

func choose(row []int, chance *rand.Rand) string {
	left := chance.IntN(2) == 0
	if os.Args[1] == "greedy" {
		left = row[0] >= row[len(row)-1]
	}
	if left {
		return "left"
	}
	return "right"
}

func main() {
	var chance *rand.Rand
	for in := json.NewDecoder(os.Stdin); in.More(); {
		var message struct {
			Type  string
			Seed  uint64
			State struct{ Row []int }
		}
		if err := in.Decode(&message); err != nil {
			log.Fatal(err)
		}
		switch message.Type {
		case "setup":
			chance = rand.New(rand.NewPCG(message.Seed, 0))
			fmt.Println(`{"ready":true,"reusable":true}`)
		case "turn":
			fmt.Printf("{\"take\":%q}\n", choose(message.State.Row, chance))
		}
	}
}
