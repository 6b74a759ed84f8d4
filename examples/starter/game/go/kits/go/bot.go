//go:build ignore

// A bot for gavel. Edit choose. Write to stderr to write to the replay's log.
package main

import (
	"encoding/json"
	"fmt"
	"log"
	"os"
)

// State is what the referee shows the bot in each turn.
type State struct {
	Row    []int
	Scores []int // by seat
}

// EDIT HERE. This always takes the coin at the left end.
func choose(State) string { return "left" }

func main() {
	in := json.NewDecoder(os.Stdin)
	for in.More() {
		var request struct {
			Type  string
			Turn  int
			State State
		}
		switch err := in.Decode(&request); {
		case err != nil:
			log.Fatal(err)
		case request.Type == "setup":
			fmt.Println(`{"ready":true}`)
		case request.Type == "turn":
			fmt.Printf("{\"take\":%q,\"turn\":%d}\n", choose(request.State), request.Turn)
		}
	}
}
