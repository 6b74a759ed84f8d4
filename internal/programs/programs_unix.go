//go:build unix

package programs

import "os/exec"

// Exe ends the name of a compiled program.
const Exe = ""

// Find returns the path of a program on PATH, or checks that a path is one's.
func Find(name string) (string, error) { return exec.LookPath(name) }

// Named returns the file that a path means as a command. Here that is the path.
func Named(path string) string { return path }
