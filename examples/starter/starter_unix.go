//go:build unix

package starter

func byHand(command string) string { return command }
