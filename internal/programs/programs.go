// Package programs finds the programs that are installed, by the names that they
// have on Linux.
package programs
