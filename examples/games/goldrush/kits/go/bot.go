//go:build ignore

// A Gold Rush bot for gavel. Edit choose. Write to stderr to write to the replay's log.
package main

import (
	"encoding/json"
	"log"
	"os"
)

// State is the field before a step. A cell is x and y, from the top left.
type State struct {
	Left   int      // steps, this one included
	Miners [][2]int // by seat
	Scores []int    // by seat
	Piles  []struct {
		At   [2]int
		Gold int
	}
}

// EDIT HERE. This walks to the first pile in the list, however far it is.
func choose(s State, seat int) string {
	me, goal := s.Miners[seat], s.Piles[0].At
	switch {
	case goal[0] < me[0]:
		return "west"
	case goal[0] > me[0]:
		return "east"
	case goal[1] < me[1]:
		return "north"
	}
	return "south"
}

func main() {
	out, seat := json.NewEncoder(os.Stdout), 0
	for in := json.NewDecoder(os.Stdin); in.More(); {
		var message struct {
			Type       string
			Seat, Turn int
			State      State
		}
		err := in.Decode(&message)
		switch message.Type {
		case "setup":
			// "reusable" lets the judge send this process the next game's setup.
			seat, err = message.Seat, out.Encode(map[string]bool{"ready": true, "reusable": true})
		case "turn":
			err = out.Encode(struct {
				Go   string `json:"go"`
				Turn int    `json:"turn"`
			}{choose(message.State, seat), message.Turn})
		}
		if err != nil {
			log.Fatal(err)
		}
	}
}
