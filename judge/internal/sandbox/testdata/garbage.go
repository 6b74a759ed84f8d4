// This bot holds 150 MiB, and replaces it three times before it plays.
package main

import (
	"bufio"
	"bytes"
	"fmt"
	"os"
)

var held [150][]byte

func main() {
	for i := range 4 * len(held) {
		held[i%len(held)] = bytes.Repeat([]byte{1}, 1<<20)
	}
	for in := bufio.NewScanner(os.Stdin); in.Scan(); {
		fmt.Println(`{"ready":true,"pass":true}`)
	}
}
