// Minimal is the smallest Go bot that gets ready: the baseline for start-up.
package main

import "os"

func main() {
	buffer := make([]byte, 64<<10)
	for {
		n, err := os.Stdin.Read(buffer)
		if err != nil {
			return
		}
		if buffer[n-1] == '\n' {
			_, _ = os.Stdout.WriteString("{\"ready\":true}\n")
		}
	}
}
