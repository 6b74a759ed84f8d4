package filelock

import "path/filepath"

// forFolder returns what is opened to lock a folder, and how. Windows locks only files.
func forFolder(dir string) (path string, flags int) { return filepath.Join(dir, ".lock"), fileFlags }
