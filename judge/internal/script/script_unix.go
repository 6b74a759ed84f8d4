//go:build unix

package script

// Ext ends a script's name.
const Ext = ""

// Of returns a script that runs commands which a person wrote.
func Of(commands string) string { return "#!/bin/sh\n" + commands + "\n" }

// Starting returns a script that starts a program with these words and then the
// script's own arguments. It does so in dir, unless that is "".
func Starting(dir string, words []string) string {
	command := "exec " + Quote(words...) + ` "$@"`
	if dir != "" {
		command = "cd " + Quote(dir) + " || exit\n" + command
	}
	return Of(command)
}

// PlainPath returns the path of a file in the form least likely to need quotes.
func PlainPath(path string) string { return path }
