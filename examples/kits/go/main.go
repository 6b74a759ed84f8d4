//go:build ignore

package main

import (
	"encoding/json"
	"errors"
	"io"
	"log"
	"os"
)

// main speaks gavel's protocol: one JSON object a line, on stdin and stdout.
func main() {
	in, out := json.NewDecoder(os.Stdin), json.NewEncoder(os.Stdout)
	var bot *Bot
	for {
		var message Message
		err := in.Decode(&message)
		switch {
		case errors.Is(err, io.EOF):
			return
		case err != nil:
		case message.Type == "setup":
			bot = NewBot(&message)
			// "reusable" lets the judge send this process the next game's setup.
			err = out.Encode(map[string]bool{"ready": true, "reusable": true})
		case message.Type == "turn":
			err = out.Encode(struct {
				Move
				Turn int `json:"turn"`
			}{bot.Play(&message), message.Turn})
		}
		if err != nil {
			log.Fatal(err)
		}
	}
}
