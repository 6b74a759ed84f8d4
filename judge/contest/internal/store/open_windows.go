package store

import "os"

func openQuickly(path string) (*os.File, error) { return os.Open(path) }
