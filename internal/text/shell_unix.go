//go:build unix

package text

// Shell quotes s, if need be, for a command that the user is told to type.
func Shell(s string) string { return POSIX(s) }
