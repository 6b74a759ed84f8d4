//go:build unix

package filelock

import "os"

// forFolder returns what is opened to lock a folder, and how.
func forFolder(dir string) (path string, flags int) { return dir, os.O_RDONLY }
