// Package handin works out which program a file or a folder holds, and how it
// is built and run. It starts no process, and writes nothing.
package handin
